package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
)

// builtChecks keeps parallel tests from writing the one program at the same time.
var builtChecks = sync.OnceValues(func() (string, error) {
	root, err := course.Root()
	if err == nil {
		_, err = tool{root: root}.buildChecks(context.Background())
	}
	return root, err
})

// ownLoop returns the real course, and a loop outside it that is not yet made.
func ownLoop(t *testing.T) (*fixture, loop) {
	t.Helper()
	root, err := builtChecks()
	steptest.Must(t, err)
	f := &fixture{t: t, root: root}
	return f, tool{root: root, out: f}.loop(filepath.Join(t.TempDir(), "Zoë's loop"), "")
}

func (l loop) args(line string) []string { return append(words(line), "-dir", l.dir) }

// ours gives the loop our code as of stage n, with pairs of text replaced.
func (f *fixture) ours(l loop, n int, pairs ...string) {
	f.t.Helper()
	files, err := l.stageFiles(n)
	f.needs(err)
	for name, text := range files {
		f.write(filepath.Join(l.dir, name), strings.NewReplacer(pairs...).Replace(text))
	}
}

func TestANewLoopFailsStageOneAndIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	f.expect(false, l.args("stage"), "make new DIR=")
	f.expect(true, l.args("stages"), " 1  Listen", "Nothing was checked")
	f.expect(true, l.args("new"), "Next: make stage DIR=")
	f.expect(false, l.args("stage"), "Stage 1: ", "expected: ", "stage 1 does not pass yet")
	f.expect(true, l.args("stages"), "min  to do", "min  not checked yet", "0 of ")

	f.write(filepath.Join(l.dir, "main.go"), "package main\n\nfunc main() { typo }\n")
	f.expect(false, l.args("new"), "is left as it is")
	got := f.expect(false, l.args("stage"), l.dir+"/main.go:3", "undefined: typo", "does not compile")
	if strings.Contains(got, "Stage 1") {
		t.Errorf("it blamed a stage:\n%s", got)
	}
}

func TestAStageIsCheckedWithAllBeforeItAndNeverFromACache(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	f.ours(l, 2, `fmt.Println("listening on"`, `log.Println("Listening on"`) // which the task allows
	f.expect(true, l.args("stage -stage 2"), "✓ stage 1 passes", "✓ stage 2 passes")
	f.ours(l, 2, "listening on", "waiting at")
	f.expect(false, l.args("stage -stage 2"), "stage 1 does not pass yet", "It comes before stage 2", "make catchup STAGE=1")
}

func TestALoopStillBuildsAfterGoModTidyHasDroppedXSys(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	f.expect(true, l.args("new"))
	steptest.Must(t, l.source().Go("mod", "tidy").Run())
	f.ours(l, 1)
	f.expect(true, l.args("stage -stage 1"))

	// On a Mac, /tmp is such a link.
	link := filepath.Join(t.TempDir(), "link")
	steptest.Must(t, os.Symlink(l.dir, link))
	f.expect(true, l.loop(link, "").args("stage -stage 1"))
	if _, _, err := proc.BuildLearner(t.Context(), link, "", t.TempDir()); err != nil {
		t.Errorf("check, demo, trace, compare and bench could not build it: %v", err)
	}
}

func TestCatchupKeepsTheNameOfTheLearnersModule(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	f.ours(l, 1)
	f.write(filepath.Join(l.dir, course.LoopMarker), "")
	f.write(filepath.Join(l.dir, "go.mod"), "module example.com/mine\n")
	f.expect(true, l.args("catchup -stage 2"))
	if got, _ := course.ReadText(filepath.Join(l.dir, "go.mod")); !strings.HasPrefix(got, "module example.com/mine\n") {
		t.Errorf("go.mod holds %q", got)
	}
}

func TestAnyCommandCanTakeTheStages(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	f.ours(l, 1)
	complaints, err := l.build(t.Context(), filepath.Join(l.dir, "server"), "")
	if err != nil || complaints != nil {
		t.Fatal(err, complaints)
	}
	f.expect(true, append(l.args("stage -stage 1"), "-cmd", "true && A=1 ./server"), "stage 1 passes", "CMD='true && A=1 ./server'")
	f.expect(false, append(l.args("stage -stage 1"), "-cmd", "./sever"), "not found")
}

func TestWatchMovesOnWhenAStagePasses(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	f.ours(l, 1) // only to skip, if there are no answers, before anything has started
	steptest.Must(t, os.RemoveAll(l.dir))
	f.expect(true, l.args("new"))
	ctx, interrupt := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- l.run(ctx, l.args("stage -stage 2 -watch 1")) }()
	steptest.Eventually(t, "the first check", func() bool { return strings.Contains(f.output(), "Waiting for you") })
	f.ours(l, 1)
	steptest.Eventually(t, "the second task", func() bool { return strings.Contains(f.output(), "stage 2 does not pass yet") })
	interrupt()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("watch returned %v", err)
	}
}

func TestCatchupSavesEverythingAndReplacesOnlyTheProgram(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	want, err := l.stageFiles(3)
	f.needs(err)
	f.expect(true, l.args("new"))
	for _, name := range []string{"mine.go", "notes.txt", "sub/x.go", ".git/HEAD"} {
		f.write(filepath.Join(l.dir, name), "mine")
	}
	f.expect(true, l.args("catchup -stage 2"), "loop.1.saved")
	f.expect(true, l.args("catchup -stage 03"), "loop.2.saved", "Next is stage 4")
	for file, want := range map[string]string{
		".1.saved/mine.go": "mine", ".1.saved/sub/x.go": "mine", ".1.saved/.git/HEAD": "", ".2.saved/mine.go": "",
		"/mine.go": "", "/notes.txt": "mine", "/.git/HEAD": "mine", "/main.go": want["main.go"],
	} {
		if got, _ := course.ReadText(l.dir + file); got != want {
			t.Errorf("%s holds %q, want %q", file, got, want)
		}
	}
	steptest.Must(t, os.Remove(filepath.Join(l.dir, course.LoopMarker)))
	f.expect(false, l.args("catchup -stage 1"), "was not started by make new")
}

func TestALoopInsideTheCourseIsHiddenFromGit(t *testing.T) {
	f := newFixture(t)
	f.expect(false, words("new -dir docs/mine"), "for the course's own files")
	if err := exec.Command("git", "init", f.root).Run(); err != nil {
		t.Skip("skipped: needs git")
	}
	f.expect(true, words("new -dir my[1]"))
	status, err := exec.Command("git", "-C", f.root, "status", "--short").Output()
	if err != nil || strings.Contains(string(status), "my[1]") {
		t.Errorf("git status gave %v:\n%s", err, status)
	}
}

func TestAStageIsTakenAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]int{
		"3": 3, " 03\r": 3, "Stage 3": 3, "stage03": 3, "docs/stages/03-many-clients.md": 3,
		"0": 0, "23": 0, "-3": 0, "three": 0, "1-5": 0, "99999999999999999999": 0,
	} {
		if got, err := parseStage(typed, 1, 22); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q gave %d and %v, want %d", typed, got, err, want)
		}
	}
}

func TestAStagesHintAndSolutionAreItsOwn(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	f.expect(true, words("hint -stage 2"), "Hint 1 of 3", "make hint STAGE=2 LEVEL=2")
	f.ours(l, 2)
	if got := f.expect(true, words("solution -stage 2"), "unix.Read(", "Why it is right"); regexp.MustCompile(`\n\+.*unix.Socket`).MatchString(got) {
		t.Errorf("it shows stage 1's work too:\n%s", got)
	}
}

func TestALoopForAnotherSystemGetsTheModel(t *testing.T) {
	f, l := ownLoop(t)
	var got []string
	for _, code := range []string{"unix.Select(", "unix.EpollWait(", "unix.Kevent(", "unix.Kevent( unix.EpollWait("} {
		f.write(filepath.Join(l.dir, "main.go"), code)
		got = append(got, fmt.Sprint(l.modelSystem("linux"), "|", l.modelSystem("darwin")))
	}
	if diff := cmp.Diff([]string{"|", "|linux", "darwin|", "|"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheNextCommandKeepsTheKernel(t *testing.T) {
	l := tool{root: t.TempDir(), model: true}.loop("mine", "")
	if got, want := l.command(task{}), "make stage KERNEL=model DIR=mine"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVerifyRefusesAnAnswerThatIsBehindOrAhead(t *testing.T) {
	t.Parallel()
	f, l := ownLoop(t)
	files, err := l.stageFiles(1)
	f.needs(err)
	list, err := l.upTo("2")
	steptest.Must(t, err)
	l.checks, err = l.buildChecks(t.Context())
	steptest.Must(t, err)
	for passing, want := range []string{"stage 1: it should fail", "<nil>", "stage 2: it should pass"} {
		if got := fmt.Sprint(l.try(t.Context(), trial{"it", files, list, passing})); !strings.HasPrefix(got, want) {
			t.Errorf("expecting %d stages to pass gave %q, want %q", passing, got, want)
		}
	}
}
