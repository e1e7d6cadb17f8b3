//go:build release

package editor

import (
	"fmt"
	"strings"
	"testing"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/stages"
)

func TestEveryStarterFailsAndEveryAnswerPasses(t *testing.T) {
	exercises, err := catalogue.Load(root)
	if err != nil {
		t.Fatal(err)
	}
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("step01")
		for _, e := range exercises {
			t.Run(e.Name, func(t *testing.T) {
				r := r.in(t)
				r.choose("project", e.Name)
				r.press("check")
				r.expect(status, e.Name+" does not pass yet.")
				r.expect(results, "✗", "expected: ")
				t.Log(r.Text(results))
				r.version("samples", 2)
				r.press("check")
				r.expect(status, e.Name+" passes")
				t.Log(r.Text(status))
			})
		}
	})
}

func TestEachStageFailsUntilItIsDone(t *testing.T) {
	list, err := stages.List(root)
	if err != nil {
		t.Fatal(err)
	}
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("step01")
		for _, stage := range list {
			n := stage.Number
			t.Run(fmt.Sprint(n), func(t *testing.T) {
				r := r.in(t)
				r.choose("project", fmt.Sprintf("stage%02d", n))
				r.version("samples", min(n, 2))
				r.press("check")
				r.expect(status, fmt.Sprintf("Stage %d does not pass yet.", n))
				t.Log(r.Text(results))
				r.version("samples", min(n, 2)+1)
				r.Click(".editor [name=check]")
				r.Wait(`/pass|compile/.test(document.querySelector(%s).textContent.replace("compiler", ""))`, status)
				if got := r.Text(status); !strings.HasPrefix(got, fmt.Sprintf("Stage %d passes", n)) {
					t.Errorf("%s\n%s", got, r.Text(results))
				} else {
					t.Log(got)
				}
				if n < len(list) {
					r.Eval(`document.querySelector(".editor [name=stop]").click()`)
				}
				t.Log(r.outcome())
			})
		}
	})
}
