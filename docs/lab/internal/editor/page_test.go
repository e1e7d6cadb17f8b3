//go:build release

package editor

import (
	"archive/zip"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
)

var root string

// TestMain builds the book, so that the tests use the page that readers get.
func TestMain(m *testing.M) {
	var err error
	if root, err = course.Root(); err != nil {
		log.Fatal(err)
	}
	built := flag.Bool("built", false, "use the book as it was last built")
	if flag.Parse(); !*built {
		if out, err := exec.Command("make", "-C", root, "book").CombinedOutput(); err != nil {
			log.Fatalf("%v\n%s", err, out)
		}
	}
	os.Exit(m.Run())
}

// A reader uses the editor in a tab.
type reader struct {
	*labtest.Tab
	tb testing.TB
}

func eachBrowser(t *testing.T, test func(t *testing.T, r reader)) {
	t.Helper()
	labtest.EachBrowser(t, func(t *testing.T, tab *labtest.Tab) {
		t.Helper()
		test(t, reader{tab, t})
	})
}

func (r reader) in(t *testing.T) reader {
	t.Helper()
	return reader{r.For(t), t}
}

const (
	codeBox = ".editor textarea"
	status  = ".editor-status"
	results = ".editor-results"
	warning = ".editor-warning"
	printed = "#log" // the viewer's list of calls, and what was printed between them
)

// visit loads the page afresh.
func (r reader) visit(id string) {
	r.tb.Helper()
	r.Go("file://" + filepath.Join(root, course.SiteDir, "play/index.html") + "#edit=" + id)
	r.Wait(`document.querySelector(%s).value`, codeBox)
}

// choose picks from one of the two lists.
func (r reader) choose(list, value string) {
	r.tb.Helper()
	r.Eval(`Object.assign(document.querySelector(%s), { value: %s }).onchange()`, ".editor [name="+list+"]", value)
}

func (r reader) code() string { return r.Eval(`document.querySelector(%s).value`, codeBox) }

// replace selects some of the code, and pastes over it.
func (r reader) replace(old, with string) {
	r.tb.Helper()
	if !strings.Contains(r.code(), old) {
		r.tb.Fatalf("the code has no %q", old)
	}
	r.Eval(`((box, old) => {
		box.focus();
		box.setSelectionRange(box.value.indexOf(old), box.value.indexOf(old) + old.length);
		document.execCommand("insertText", false, %[3]s);
	})(document.querySelector(%[1]s), %[2]s)`, codeBox, old, with)
}

// press clicks a button, and returns the status once its work is done.
func (r reader) press(button string) string {
	r.tb.Helper()
	r.Click(".editor [name=" + button + "]")
	return r.outcome()
}

func (r reader) outcome() string {
	r.tb.Helper()
	r.Wait(`document.querySelector(".editor").ariaBusy === "false"`)
	return r.Text(status)
}

// version clicks the nth button, from 1, among the "samples" or the "versions".
func (r reader) version(among string, nth int) {
	r.tb.Helper()
	r.Eval(`document.querySelector(".editor-versions").open = true`)
	r.Click(fmt.Sprintf(".editor [data-part=%s] :nth-child(%d)", among, nth))
}

// download presses Download, and opens the file once it has come.
func (r reader) download(name string) (archive *zip.ReadCloser) {
	r.tb.Helper()
	r.press("download")
	steptest.Eventually(r.tb.(*testing.T), "the download", func() bool {
		archive, _ = zip.OpenReader(filepath.Join(r.Downloads, name))
		return archive != nil
	})
	r.tb.Cleanup(func() { archive.Close() })
	return archive
}

// expect fails unless an element's text holds each of these.
func (r reader) expect(selector string, wanted ...string) {
	r.tb.Helper()
	for _, want := range wanted {
		if got := r.Text(selector); !strings.Contains(got, want) {
			r.tb.Errorf("%s lacks %q. It says:\n%s\nThe results are:\n%s", selector, want, got, r.Text(results))
		}
	}
}

// shoot saves a picture in $SHOTS, if that is set, for a person to look at.
func (r reader) shoot(name string) {
	if dir := os.Getenv("SHOTS"); dir != "" {
		r.Glance(filepath.Join(dir, name+".png"))
	}
}
