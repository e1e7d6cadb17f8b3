//go:build release

package playground

import (
	"html/template"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
)

// write builds the page without its editor, and returns its folder.
func write(tb testing.TB, o Options) string {
	tb.Helper()
	var err error
	if o.Root, err = course.Root(); err != nil {
		tb.Fatal(err)
	}
	o.Dir = tb.TempDir()
	o.Highlight = func(source string) (lines []template.HTML, _ error) {
		for line := range strings.SplitSeq(source, "\n") {
			lines = append(lines, template.HTML(template.HTMLEscapeString(line)))
		}
		return lines, nil
	}
	if err := Write(tb.Context(), o); err != nil {
		tb.Fatal(err)
	}
	return o.Dir
}

// A reader uses the page with a mouse and a keyboard.
type reader struct {
	*labtest.Tab
	tb   testing.TB
	page string
}

func newReader(tb testing.TB, tab *labtest.Tab, dir string) reader {
	tb.Helper()
	return reader{tab.For(tb), tb, (&url.URL{Scheme: "file", Path: filepath.Join(dir, "index.html")}).String()}
}

func (r reader) open(address string) {
	r.tb.Helper()
	r.awaitAddress()
	r.Go(r.page + "#" + address)
	r.arrive()
}

func (r reader) arrive() {
	r.tb.Helper()
	r.Wait(`document.querySelector("#stage").ariaBusy === "false" || document.querySelector("#problem").textContent`)
}

func (r reader) click(selector string) {
	r.tb.Helper()
	r.Click(selector)
	r.Eval("viewer.settled")
}

func (r reader) press(keys string) {
	r.tb.Helper()
	r.Press(keys)
	r.Eval("viewer.settled.then(() => viewer.settled)") // the last key may have been waiting its turn
}

// do makes moves, which have commas between them, with the page's own controls.
func (r reader) do(moves string) {
	r.tb.Helper()
	for move := range strings.SplitSeq(moves, ",") {
		parts := strings.SplitN(move, ":", 3)
		switch verb := parts[0]; {
		case verb == "run" || verb == "step" || verb == "back":
			r.click("#" + verb)
		case len(parts) == 1 || verb == "pass":
			r.click(`[data-move="` + move + `"]`)
		case verb == "send":
			r.click(`[aria-label="` + parts[1] + `"] input`)
			r.press(parts[2] + labtest.KeyEnter)
		default:
			r.click(`[aria-label="` + parts[1] + `"] [value="` + verb + `"]`)
		}
	}
}

// sees compares text with its white space made plain.
func (r reader) sees(selector, want string) {
	r.tb.Helper()
	if got := strings.Join(strings.Fields(r.Text(selector)), " "); !strings.Contains(got, want) {
		r.tb.Errorf("%s lacks %q. It says: %s", selector, want, got)
	}
}

// awaitAddress lets the page finish writing its address. If that falls in the
// middle of a navigation, Firefox never tells its driver that it has arrived.
func (r reader) awaitAddress() {
	r.tb.Helper()
	r.Eval(`new Promise((resolve) => setTimeout(resolve, 60))`) // timers fire in order, so this follows the page's
}

func (r reader) reload() {
	r.tb.Helper()
	r.awaitAddress()
	r.Reload()
	r.arrive()
}
