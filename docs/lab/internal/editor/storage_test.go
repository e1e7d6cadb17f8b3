//go:build release

package editor

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/labtest"
)

const splitLines = "step01-blocking-io/exercises/split-lines/exercise.go"

// stored returns the browser's edits, by key.
func (r reader) stored() (all map[string]string) {
	r.tb.Helper()
	if err := json.Unmarshal([]byte(r.Eval(`JSON.stringify(Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.includes("edits"))))`)), &all); err != nil {
		r.tb.Fatal(err)
	}
	return all
}

func (r reader) expectCode(want string) {
	r.tb.Helper()
	if !strings.Contains(r.code(), want) {
		r.tb.Errorf("the code lacks %q:\n%s", want, r.code())
	}
}

func TestEditsAreKept(t *testing.T) {
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		for _, part := range []struct {
			fact string
			test func(r reader)
		}{
			{"in the released format", writesVersionOne},
			{"when they were stored by the first release, and the starter has changed", readsVersionOne},
			{"when the reader starts again", survivesStartingAgain},
			{"when a second tab edits too", survivesASecondTab},
			{"in new files, from stage to stage", keepsNewFiles},
			{"or else the page says so", admitsRefusal},
		} {
			t.Run(part.fact, func(t *testing.T) {
				r := r.in(t)
				r.visit("split-lines")
				r.Eval(`localStorage.clear()`)
				r.visit("split-lines")
				part.test(r)
			})
		}
	})
}

func writesVersionOne(r reader) {
	starter := r.code()
	r.replace("package ", "// mine\npackage ")
	type draft struct {
		Title           string
		Saved           int64
		Files, Starters map[string]string
	}
	want := draft{"The starter", 0, map[string]string{splitLines: r.code()}, map[string]string{splitLines: starter}}
	if len(r.stored()) != 1 {
		r.tb.Fatalf("it stored %q", r.stored())
	}
	for key, text := range r.stored() {
		var got draft
		if err := json.Unmarshal([]byte(text), &got); err != nil || got.Saved == 0 || !strings.HasPrefix(key, "eventloop.edits.v1/split-lines/") {
			r.tb.Errorf("it stored %s under %s", text, key)
		}
		want.Saved = got.Saved
		if diff := cmp.Diff(want, got); diff != "" {
			r.tb.Error(diff)
		}
	}
	r.Reload()
	r.Wait(`document.querySelector(%s).value.includes("// mine")`, codeBox)
}

// Never change these: readers have them.
var versionOne = map[string]string{
	"eventloop.edits.v1/split-lines/abc": `{"title":"The starter","saved":1799000000000,` +
		`"files":{"` + splitLines + `":"package lines // mine\n"},"starters":{"` + splitLines + `":"package lines // an old starter\n"}}`,
	"eventloop.edits.v1/myloop/abc": `{"title":"Our loop after stage 3","saved":1799000000000,` +
		`"files":{"myloop/main.go":null,"myloop/all.go":"package main // my loop\n"},"starters":{}}`,
	"eventloop.edits.v1/split-lines/damaged": `{"files":`,
	"eventloop.edits.v2/split-lines/abc":     `from a later release`,
}

func readsVersionOne(r reader) {
	for key, text := range versionOne {
		r.Eval(`localStorage.setItem(%s, %s)`, key, text)
	}
	r.visit("stage04")
	r.expectCode("// my loop")
	r.visit("split-lines")
	r.expectCode("// mine")
	r.expect(warning, "exercise.go changed after you edited it")
	r.version("samples", 1)
	r.replace("package ", "// afresh\npackage ")
	for key, text := range versionOne {
		if got := r.stored()[key]; got != text {
			r.tb.Errorf("%s is now %s", key, got)
		}
	}
}

func survivesStartingAgain(r reader) {
	starter := r.code()
	r.replace("package ", "// mine\npackage ")
	const marked = `document.querySelector(".editor [name=file]").textContent.includes("(edited)")`
	mine := r.Eval(marked)
	if r.version("samples", 2); mine != "true" || r.Eval(marked) != "false" {
		r.tb.Errorf("marked as edited: the reader's code, %s; our answer, %s", mine, r.Eval(marked))
	}
	r.version("samples", 1)
	if r.visit("split-lines"); r.code() != starter {
		r.tb.Errorf("after starting again, a reload shows:\n%s", r.code())
	}
	r.Eval(`globalThis.confirm = () => true`)
	r.version("versions", 2)
	r.Click(".editor [name=forget]")
	r.version("versions", 2)
	if r.expectCode("// mine"); len(r.stored()) != 2 {
		r.tb.Errorf("after one of three versions was deleted, there are %d", len(r.stored()))
	}
}

func survivesASecondTab(r reader) {
	r.replace("package ", "// both\npackage ")
	second := reader{r.Another(), r.tb}
	second.visit("split-lines")
	second.replace("// both", "// second")
	r.Wait(`JSON.stringify(localStorage).includes("// second")`)
	r.replace("// both", "// first")
	r.expect(warning, "Another tab changed this version")
	r.shoot("tabs")
	r.visit("split-lines")
	r.expectCode("// first")
	r.version("versions", 2)
	r.expectCode("// second")
}

func keepsNewFiles(r reader) {
	r.visit("stage01")
	r.Click(".editor [name=add]")
	r.Press("../x" + labtest.KeyEnter)
	r.expect(status, "Use letters")
	r.Eval(`document.activeElement.select()`)
	r.Press(" timers " + labtest.KeyEnter)
	r.replace("package main\n", "package main\n\nvar _ int = `mine`\n")
	r.visit("stage02")
	r.press("check")
	r.expect(results, "timers.go:3: cannot use `mine`")
}

func admitsRefusal(r reader) {
	for _, refusal := range []string{
		`Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError"); };`,
		`Object.defineProperty(globalThis, "localStorage", { get() { throw new DOMException("no", "SecurityError"); } });`,
	} {
		tab := reader{r.Another(), r.tb}
		tab.Preload(refusal)
		tab.visit("split-lines")
		tab.replace("package ", "// mine\npackage ")
		tab.expect(warning, "will not store your edits")
		tab.choose("project", "step01")
		tab.choose("project", "split-lines")
		tab.expectCode("// mine")
	}
}
