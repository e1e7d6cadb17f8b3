//go:build release

package main

import (
	"path/filepath"
	"testing"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
)

// layOut has Marp lay out every slide, not only the one on show. It sizes code
// blocks some frames later, so this waits until they have stopped changing.
const layOut = `(async () => {
	document.querySelectorAll("svg[data-marpit-svg]").forEach((slide) => slide.style.contentVisibility = "visible");
	await document.fonts.ready;
	for (let same = 0, last; same < 5;) {
		await new Promise(requestAnimationFrame);
		const heights = [...document.querySelectorAll("section > *")].map((part) => part.offsetHeight).join();
		[same, last] = [heights === last ? same + 1 : 0, heights];
	}
})()`

// faults lists what an audience or a speaker would find wrong with a deck.
const faults = `[
	...[...document.querySelectorAll("svg[data-marpit-svg] section[id]")].flatMap((slide) => {
		const over = Math.max(0, ...[...slide.children].map((part) => part.offsetTop + part.offsetHeight - 695));
		const heading = slide.querySelector("h1, h2")?.textContent;
		return over > 0 ? ["slide " + slide.id + " (" + heading + ") is " + over + " pixels too tall"] : [];
	}),
	...[...document.images].filter((img) => img.naturalWidth === 0).map((img) => "no picture at " + img.src),
	...performance.getEntriesByType("resource").filter((r) => r.name.startsWith("http")).map((r) => "fetches " + r.name),
	...(document.querySelector(".bespoke-marp-note") ? [] : ["has no speaker's notes"]),
]`

func TestEverySlideFitsAndNeedsNoNetwork(t *testing.T) {
	labtest.Need(t, "npx")
	root, err := course.Root()
	if err != nil {
		t.Fatal(err)
	}
	site := t.TempDir()
	pages, err := build(t.Context(), root, site)
	if err != nil {
		t.Fatal(err)
	}
	tab := labtest.Open(t, "chromium")
	for i, page := range pages {
		tab.Go("file://" + page)
		tab.Eval(layOut)
		for _, fault := range tab.Strings(faults) {
			t.Errorf("%s: %s", filepath.Base(page), fault)
		}
		next := tab.Eval(`document.querySelector("footer a")?.href ?? ""`)
		if i+1 < len(pages) && next != "file://"+pages[i+1] {
			t.Errorf("%s leads to %q, not to the next deck", filepath.Base(page), next)
		}
	}

	t.Setenv("PATH", "")
	if _, err := build(t.Context(), root, site); err != nil {
		t.Errorf("unchanged slides needed Node: %v", err)
	}
}
