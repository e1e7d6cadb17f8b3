//go:build release

package editor

import (
	"io/fs"
	"strings"
	"testing"

	"eventloop/docs/lab/internal/labtest"
)

// serve is where step 04's server starts.
const serve = "func serve(ln *sock.Listener, edge bool) error {\n"

// caret returns the code from the caret to the end of its line.
func (r reader) caret() string {
	return r.Eval(`((box) => box.value.slice(box.selectionStart).split("\n")[0])(document.querySelector(%s))`, codeBox)
}

func (r reader) expectCaret(want string) {
	r.tb.Helper()
	if got := r.caret(); !strings.HasPrefix(got, want) {
		r.tb.Errorf("the caret is at %q, want %q. The results are:\n%s", got, want, r.Text(results))
	}
	if r.Eval(`((box, mark) => document.querySelector(".editor textarea").scrollTop === 0 && mark && mark.top >= box.top && mark.bottom <= box.bottom)(
		...[".editor-code", ".editor [data-part=marks] > *"].map((each) => document.querySelector(each)?.getBoundingClientRect()))`) != "true" {
		r.tb.Errorf("no marked line is in view")
	}
}

func TestEditing(t *testing.T) {
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("step04")
		for _, part := range []struct {
			fact string
			test func(r reader)
		}{
			{"the compiler is not loaded before an edit", loadsLate},
			{"an edit runs, by keyboard alone", runsByKeyboard},
			{"an edit to a package runs", editsAPackage},
			{"errors point at their place", pointsAtErrors},
			{"gofmt can be undone", formats},
			{"edits can be downloaded", downloads},
			{"the program's picture cannot move the buttons", staysStill},
			{"a phone has nothing off to the side", fitsAPhone},
		} {
			t.Run(part.fact, func(t *testing.T) {
				r := r.in(t)
				part.test(r)
				r.version("samples", 1)
			})
		}
	})
}

func loadsLate(r reader) {
	const loaded = `"buildHost" in globalThis`
	if r.Eval(loaded) != "false" {
		r.tb.Error("it was loaded with the page")
	}
	r.replace(serve, serve+"\n")
	r.Wait(loaded)
}

func runsByKeyboard(r reader) {
	r.Eval(`document.querySelector(".editor [name=file]").focus()`)
	r.Press(labtest.KeyTab + labtest.KeyControl + labtest.KeyEnd)
	r.Press("func init() {" + labtest.KeyEnter + `println("typed")` + labtest.KeyEnter + "}" + labtest.KeyEnter + labtest.KeyTab)
	if want := "func init() {\n\tprintln(\"typed\")\n}\n\t"; !strings.HasSuffix(r.code(), want) {
		r.tb.Errorf("the code does not end with %q:\n%s", want, r.code())
	}
	if r.Eval(`((box) => box.scrollHeight - box.scrollTop - box.clientHeight < 30)(document.querySelector(".editor-code"))`) != "true" {
		r.tb.Error("the line that is being typed is out of view")
	}
	r.Press(labtest.KeyControl + labtest.KeyEnter)
	r.Wait(`document.querySelector(%s).textContent.includes("typed")`, printed)
	r.outcome()
	r.Press(labtest.KeyEscape + labtest.KeyTab)
	if got := r.Eval(`document.activeElement.name`); got != "run" {
		r.tb.Errorf("Esc and Tab led to %q", got)
	}
	r.shoot("run")
}

func editsAPackage(r reader) {
	r.choose("file", "step01-blocking-io/cli/cli.go")
	r.replace("import (\n", "import (\n\t\"container/ring\"\n")
	r.replace(`"listening on `, `"ring of " + fmt.Sprint(ring.New(3).Len()) + " listening on `)
	r.press("run")
	r.expect(status, "It compiles")
	r.Wait(`document.querySelector(%s).textContent.includes("ring of 3")`, printed)
	r.choose("file", "step04-epoll/server.go")
}

func pointsAtErrors(r reader) {
	for _, c := range []struct{ old, with, says, at string }{
		{serve, serve + "for range 2 { _ = \"é<b>\" + missing }\n", "undefined: missing", "missing }"},
		{serve, serve + "unix.Reboot(0)\n", "the model kernel has no unix.Reboot", "unix.Reboot"},
		{serve, serve + "if x := {\n", "syntax error", "{"},
		{"import (\n", "import (\n\"net/http\"\n", `the playground has no package "net/http"`, `"net/http"`},
	} {
		r.replace(c.old, c.with)
		r.choose("file", "step04-epoll/main.go")
		r.press("run")
		r.expect(status, "It does not compile.")
		r.expect(results, "server.go:", c.says)
		r.expectCaret(c.at)
		r.shoot("error")
		r.replace(c.with, c.old)
	}
}

func formats(r reader) {
	tidy := r.code()
	r.replace(serve, "  "+serve+"\n\n\n")
	untidy := r.code()
	r.press("format")
	if want := strings.Replace(tidy, serve, serve+"\n", 1); r.code() != want {
		r.tb.Errorf("Format left:\n%s", r.code())
	}
	if r.Press(labtest.KeyControl + "z"); r.code() != untidy {
		r.tb.Errorf("undo left:\n%s", r.code())
	}
	r.replace(serve, serve+")")
	r.press("format")
	r.expectCaret(")")
}

func downloads(r reader) {
	r.replace(serve, serve+"// mine, café\n")
	if got, err := fs.ReadFile(r.download("step04-epoll.zip"), "step04-epoll/server.go"); string(got) != r.code() {
		r.tb.Errorf("the archive holds (%v):\n%s", err, got)
	}
}

func staysStill(r reader) {
	const place = `document.querySelector(".editor [name=run]").getBoundingClientRect().y`
	r.Eval(`scrollTo(0, 0)`)
	before := r.Eval(place)
	for _, change := range []string{`viewer.act(["connect", "connect", "run"])`, `scrollTo(0, 9999)`, `viewer.open()`} {
		r.Eval(change)
		if r.Settle(); r.Eval(place) != before {
			r.tb.Errorf("%s moved Run from %s to %s", change, before, r.Eval(place))
		}
	}
}

func fitsAPhone(r reader) {
	r.Resize(375, 700)
	r.Eval(`document.documentElement.dataset.theme = "dark"`)
	r.choose("project", "stage01")
	r.Eval(`document.querySelector(".editor [name=check]").scrollIntoView({ block: "end" })`)
	r.Eval(`document.querySelector(".editor [name=check]").click()`)
	r.outcome()
	r.expect(status, "Stage 1 does not pass yet.")
	if r.Eval(`document.querySelector(%s).getBoundingClientRect().bottom < innerHeight`, status) != "true" {
		r.tb.Error("the verdict is out of sight")
	}
	if extra := r.Eval(`document.documentElement.scrollWidth - document.documentElement.clientWidth`); extra != "0" {
		r.tb.Errorf("the page is %s pixels too wide", extra)
	}
	r.shoot("phone")
}

const recursive = "func again(n int) int { return again(n+1) + 1 }\n"

// accidents are what a reader's code can do, besides being wrong.
var accidents = []struct{ name, code, says, at string }{
	{"endless loop", "\nfor n := 0; n >= 0; n %= 9 {\n}", "Is there a loop that cannot end?", "for n := 0"},
	{"endless printing", "\nfor {\nprintln(`again and again`)\n}", "Is there a loop that cannot end?", "for {"},
	{"runaway memory", "\nvar all [][]byte\nfor {\nall = append(all, make([]byte, 1<<20))\n}", "memory grew past 512 MiB", "all = append"},
	{"endless recursion", "\nagain(1)", "calls went too deep", "func again"},
	{"panic", "\nvar none map[int]int\nnone[1]++", "The program panicked.", "none[1]++"},
}

func TestAnAccidentIsStoppedAndExplained(t *testing.T) {
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("step04")
		for _, a := range accidents {
			t.Run(a.name, func(t *testing.T) {
				r := r.in(t)
				r.version("samples", 1)
				r.replace(serve, recursive+serve+a.code+"\n")
				r.press("run")
				r.Wait(`document.querySelector(%s).dataset.good === "false"`, status)
				r.expect(status, a.says)
				r.expectCaret(a.at)
				r.shoot(a.name)
			})
		}
	})
}

func TestAnAccidentInACheckIsExplained(t *testing.T) {
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("step04")
		// The checks call the first of these themselves, and start the second as a server.
		for _, exercise := range []string{"split-lines", "echo-loop"} {
			r.choose("project", exercise)
			for _, a := range accidents {
				t.Run(exercise+" "+a.name, func(t *testing.T) {
					r := r.in(t)
					r.version("samples", 1)
					_, header, _ := strings.Cut(r.code(), "\nfunc ")
					header = "func " + header[:strings.Index(header, "\n")]
					r.replace(header, recursive+header+a.code+"\n")
					r.press("check")
					r.expect(status, exercise+" does not pass yet.")
					r.expectCaret(a.at)
					t.Log(r.Text(status), "\n", r.Text(results))
				})
			}
		}
	})
}
