//go:build release

package playground

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
)

// timing notes when the page is first ready, and every script and style sheet that it loads.
const timing = `
	window.loaded = new Set();
	new MutationObserver((changes) => {
		for (const { addedNodes } of changes) for (const { src, href, rel } of addedNodes) if (src || rel) loaded.add(src || href);
		if (document.querySelector("#stage")?.ariaBusy === "false") window.ready ??= performance.now();
	}).observe(document, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });`

// timeClick lasts until the result has been laid out.
const timeClick = `(async () => {
	const start = performance.now();
	document.querySelector(%s).click();
	await viewer.settled;
	document.body.getBoundingClientRect();
	return performance.now() - start;
})()`

// BenchmarkPlayground measures the playground's targets: a step is ready within
// a second and 2 MB, and a click shows within 50 ms, with a hundred idle clients too.
func BenchmarkPlayground(b *testing.B) {
	root, err := course.Root()
	if err != nil {
		b.Fatal(err)
	}
	dir := filepath.Join(root, course.SiteDir, "play")
	if _, err := os.Stat(dir); err != nil {
		b.Fatal("this measures the real page, so run make book first")
	}
	for _, browser := range labtest.Browsers {
		b.Run(browser, func(b *testing.B) {
			tab := labtest.Open(b, browser)
			tab.Preload(timing)
			for _, chapter := range []int{2, 4, 6, 8} {
				b.Run(fmt.Sprint("chapter", chapter), func(b *testing.B) { measure(b, newReader(b, tab, dir), dir, chapter) })
			}
		})
	}
}

func measure(b *testing.B, r reader, dir string, chapter int) {
	b.Helper()
	times := map[string][]float64{}
	note := func(unit, text string) {
		ms, err := strconv.ParseFloat(text, 64)
		if err != nil {
			b.Fatal(err)
		}
		times[unit] = append(times[unit], ms)
	}
	clicks := func(unit string, selectors ...string) {
		for _, selector := range selectors {
			note(unit, r.Eval(timeClick, selector))
		}
	}
	const send = `[value="send"]`
	echo := []string{send, "#step", "#step", "#back", "#step", "#run", `[data-move="pass:250"]`, send, "#run"}
	for b.Loop() {
		r.open(fmt.Sprintf("step=%02d", chapter))
		note("ready-ms", r.Eval("ready"))
		clicks("click-ms", append([]string{"[data-move=connect]", "#run"}, echo...)...)
		clicks("add-crowd-ms", "[data-move=crowd]")
		clicks("accept-crowd-ms", "#run")
		clicks("crowd-click-ms", echo...)
		r.do("back")
		r.Eval(`new Promise((resolve) => setTimeout(resolve, 400))`) // a hand moves from one button to another
		clicks("act-in-past-ms", send)
	}
	for unit, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2], unit)
		if strings.HasSuffix(unit, "click-ms") {
			b.ReportMetric(all[len(all)-1], "worst-"+unit)
		}
	}
	var size int64
	for file := range strings.SplitSeq(r.Eval(`["index.html", ...[...loaded].map((url) => url.slice(location.href.indexOf("index.html")))]`), ",") {
		info, err := os.Stat(filepath.Join(dir, file))
		if err != nil {
			b.Fatal(err)
		}
		size += info.Size()
	}
	b.ReportMetric(float64(size)/1e6, "MB")
	b.ReportMetric(0, "ns/op")
}
