//go:build release

package editor

import (
	"fmt"
	"strconv"
	"testing"

	"eventloop/docs/lab/internal/labtest"
)

// BenchmarkEdit times Run, from the click until the new program is running. The
// first is in a new browser, and is clicked at once, before anything has loaded.
// The targets are 5 s for that, and 2 s for each one after it.
func BenchmarkEdit(b *testing.B) {
	for _, browser := range labtest.Browsers {
		for _, step := range []string{"step04", "step07"} {
			b.Run(browser+"/"+step, func(b *testing.B) {
				r := reader{labtest.Open(b, browser), b}
				r.visit(step)
				edits := 0
				edit := func() float64 {
					edits++
					word := fmt.Sprint("edit number ", edits)
					took, _ := strconv.ParseFloat(r.Eval(`(async (box, word) => {
						const start = performance.now();
						box.setRangeText("\nfunc init() { println(" + JSON.stringify(word) + ") }", 1e6, 1e6);
						box.dispatchEvent(new Event("input"));
						document.querySelector(".editor [name=run]").click();
						while (!document.querySelector(%[3]s).textContent.includes(word)) await new Promise((go) => setTimeout(go, 10));
						return (performance.now() - start) / 1000;
					})(document.querySelector(%[1]s), %[2]s)`, codeBox, word, printed), 64)
					return took
				}
				first, later := edit(), 0.0
				for b.Loop() {
					later += edit()
				}
				b.ReportMetric(first, "s/first")
				b.ReportMetric(later/float64(b.N), "s/later")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}
