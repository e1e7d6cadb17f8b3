//go:build release

package editor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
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
	r := reader{labtest.Open(t, "chromium"), t}
	r.visit("step01")
	for _, stage := range list {
		t.Run(fmt.Sprint(stage.Number), func(t *testing.T) {
			r := r.in(t)
			r.choose("project", fmt.Sprintf("stage%02d", stage.Number))
			r.version("samples", min(stage.Number, 2)) // ours, as it was before this stage
			r.press("check")
			r.expect(status, fmt.Sprintf("Stage %d does not pass yet.", stage.Number))
			r.expect(results, "expected: ")
		})
	}
}

func TestOurLoopPassesEveryStageAndRuns(t *testing.T) {
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("stage22")
		r.version("samples", 3)
		r.press("check")
		r.expect(status, "Stage 22 passes", "No earlier stage fails.")
		r.expect(results, "(skipped)", "redis-cli")
		r.Click(".editor [name=flags]")
		r.Press(labtest.KeyEnd + "  -status 2s" + labtest.KeyEnter)
		r.outcome()
		r.expect("#title", "Stage 22")
		r.Wait(`document.querySelector("#stage").ariaBusy === "false"`)
		r.expect(printed, ":7108") // the course's own server has another port
		r.expect("#call", "2000 ms")
		r.shoot("stage")
	})
}

// Our own loop fires a timer only when its deadline is past, and would spin on a clock that stands still.
func TestAChecksClockNeverStandsStill(t *testing.T) {
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("timer-list")
		r.version("samples", 2)
		r.replace("\nfunc ", `
func init() {
	for range 20 {
		if then := time.Now(); !time.Now().After(then) {
			panic("the clock stands still")
		}
	}
}

func `)
		r.press("check")
		r.expect(status, "timer-list passes")
	})
}

func TestADownloadedLoopCarriesOnAtTheCommandLine(t *testing.T) {
	r := reader{labtest.Open(t, "chromium"), t}
	r.visit("stage02")
	r.version("samples", 3)
	dir := t.TempDir()
	if err := os.CopyFS(dir, r.download("myloop.zip")); err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(dir, ownLoop)
	for _, cmd := range []*exec.Cmd{exec.Command("go", "-C", dir, "vet"), exec.Command("make", "-C", root, "stage", "STAGE=2", "DIR="+dir)} {
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", cmd, err, out)
		}
	}
}

func TestAFailedSceneOpensAtTheCallThatWentWrong(t *testing.T) {
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("select-loop")
		if r.Eval(`document.querySelector("#stage").hidden`) != "true" {
			t.Error("the chapter's program, which is the answer, is beside the task")
		}
		r.version("samples", 2)
		r.replace("!reads.IsSet(ln.FD)", "false")
		r.press("check")
		r.expect(results, "✗scene: ")
		if link := r.Eval(`document.querySelector(%s).href`, results+" a"); !strings.Contains(link, course.SiteDir+"/03-select.html#") {
			t.Errorf("the failure links to %s", link)
		}
		r.Click(".editor [name=scene]")
		r.Wait(`document.querySelector("#stage").ariaBusy === "false" && document.activeElement.id === "controls"`)
		r.expect("#now", "accept")
		r.shoot("scene")

		// The last thing to happen is not a call, so the line is that of the call that sleeps.
		r.version("samples", 2)
		r.replace("highest+1", "highest")
		r.press("check")
		r.Click(".editor [name=scene]")
		r.Wait(`document.querySelector("#code [aria-current]")?.textContent.includes("Select(highest,")`)

		// A check that comes before the scenes has failed.
		r.version("samples", 1)
		r.press("check")
		r.expect(results, "✗a server with nothing to do sleeps", "goes wrong in a later check")
	})
}

func TestStopEndsACheck(t *testing.T) {
	eachBrowser(t, func(t *testing.T, r reader) {
		t.Helper()
		r.visit("stage22")
		r.version("samples", 3)
		r.Click(".editor [name=check]")
		r.Wait(`document.querySelector(%s).textContent.includes("Checking")`, status)
		if got := r.press("stop"); got != "Stopped." {
			t.Errorf("it says %q", got)
		}
	})
}
