package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/catalogue"
)

func TestCheckShowsTheFirstUnfinishedTask(t *testing.T) {
	f := newFixture(t)
	f.answer(f.lines)
	f.expect(false, words("check"), "split-lines passes", "echo-loop: accept, read, write",
		"✗ a line comes back", "expected: ", "happened: ", "read:     docs/01-blocking-io.md#serving")
}

func TestABrokenAnswerSpoilsNoOtherExercise(t *testing.T) {
	f := newFixture(t)
	f.answer(f.echo)
	f.answer(f.lines, `"strings"`, `"strings`)
	f.expect(true, words("list"), "does not compile", "1 of 2 pass. Next: make exercise NAME=split-lines")
	f.answer(f.lines, "return lines, nil", "return typo, nil")
	f.expect(false, words("check"), "split-lines/exercise.go:", "undefined: typo", "does not compile")
	f.answer(f.lines, "!solution", "solution")
	f.expect(false, words("check"), "switches the file off: //go:build solution")
}

func TestARunawayAnswerIsExplained(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"panic": {"_ = lines[0]", "index out of range [0] with length 0, at exercise.go:"},
		"spin":  {"for len(data) > 0 {}", "still blocked or looping after 3s, at exercise.go:"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.answer(f.lines, "var lines []string", "var lines []string; "+c.code)
			f.expect(false, words("check -name split-lines"), "✗ a whole line is returned", c.want)
		})
	}
}

func TestAMissingAnswerIsSaidToBeMissing(t *testing.T) {
	f := newFixture(t)
	steptest.Must(t, os.Remove(f.echo.Path(catalogue.AnswerFile)))
	for _, command := range []string{"check", "run"} {
		got := f.expect(false, words(command+" -name echo-loop"), "exercise.go is missing", "make reset NAME=echo-loop")
		if strings.Contains(got, "switches") || strings.Contains(got, "undefined") {
			t.Errorf("%s blamed something else:\n%s", command, got)
		}
	}
	f.expect(true, words("list -name echo-loop"), "exercise.go is missing")
}

func TestTheLikelyCauseFitsTheSymptom(t *testing.T) {
	const wrongBytes = "exactly the n bytes"
	for name, c := range map[string]struct{ code, want, not string }{
		"wrong bytes": {"rest := buf", wrongBytes, "never reaches write"},
		"silence":     {"rest := buf[:0]", "never reaches write", wrongBytes},
		"panic":       {"rest := buf[n:][:len(buf)]", "echo-loop/exercise.go:", wrongBytes},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.answer(f.echo, "rest := buf[:n]", c.code)
			got := f.expect(false, words("check -name echo-loop"), c.want)
			for _, unwanted := range []string{c.not, "expected: a line comes back", "steptest", "check_test.go"} {
				if strings.Contains(got, unwanted) {
					t.Errorf("it said %q:\n%s", unwanted, got)
				}
			}
		})
	}
}

func TestLongValuesAreShownByTheirLength(t *testing.T) {
	f := newFixture(t)
	f.answer(f.lines, "var lines []string", "var lines []string; if len(data) == maxLine { return nil, errTooLong }")
	f.expect(false, words("check -name split-lines"), `xxx"... (`, " bytes)]: no error")
}

func TestAServerRunsOnItsStepsPort(t *testing.T) {
	f := newFixture(t)
	command, err := tool{root: f.root, portBase: 8100}.commandLine(t.Context(), f.echo, words("-addr :0"))
	steptest.Must(t, err)
	if diff := cmp.Diff(words("-addr 127.0.0.1:8101 -addr :0"), command[1:]); diff != "" {
		t.Error(diff)
	}
}

func TestASpinningServerIsNotLeftBehind(t *testing.T) {
	f := newFixture(t)
	f.answer(f.echo, "echo(fd)\n", `for i := range 200 { println(i, "pid", unix.Getpid()) }; for fd > 0 {}`+"\n")
	got := f.expect(false, words("check -name echo-loop"), "nothing for 3s", "...\n")
	pid, err := strconv.Atoi(regexp.MustCompile(`pid (\d+)|$`).FindStringSubmatch(got)[1])
	steptest.Must(t, err)
	if err := syscall.Kill(pid, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("process %d is still there: %v", pid, err)
	}
}

func TestWatchChecksAgainAfterARenameAndMovesOn(t *testing.T) {
	f := newFixture(t)
	_, err := f.lines.Solution()
	f.needs(err)
	f.expect(true, words("list")) // so that no deadline below includes the first, slow build
	ctx, interrupt := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- tool{root: f.root, out: f}.run(ctx, words("check -watch Yes")) }()
	await := func(times int) {
		steptest.Eventually(t, fmt.Sprint("check ", times), func() bool {
			return strings.Count(f.output(), "Waiting for you to save") == times
		})
	}
	await(1)
	f.answer(f.lines)
	await(2)
	interrupt()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("watch returned %v", err)
	}
	if got := f.output(); !strings.Contains(got, "split-lines passes\n\necho-loop: ") {
		t.Errorf("it did not move on:\n%s", got)
	}
}

func TestResetKeepsEveryVersion(t *testing.T) {
	f := newFixture(t)
	for _, version := range []string{"first", "second"} {
		f.write(f.lines.Path(catalogue.AnswerFile), version)
		f.expect(true, words("reset -name split-lines"), "Saved your version")
	}
	f.expect(true, words("reset -name split-lines"), "is the starter already")
	steptest.Must(t, os.Remove(f.lines.Path(catalogue.AnswerFile)))
	f.expect(true, words("reset -name split-lines"), "Restored")
	got := []string{f.read(f.lines, "exercise.go.1.saved"), f.read(f.lines, "exercise.go.2.saved"), f.read(f.lines, catalogue.AnswerFile)}
	if diff := cmp.Diff([]string{"first", "second", f.read(f.lines, catalogue.StarterFile)}, got); diff != "" {
		t.Error(diff)
	}
}

func TestHintsAndSolutionsGiveAwayOnlyWhatIsAsked(t *testing.T) {
	f := newFixture(t)
	if got := f.expect(true, words("hint -name echo-loop -level 2"), "Hint 2", "LEVEL=3"); strings.Contains(got, "Hint 3") {
		t.Errorf("level 2 gave hint 3:\n%s", got)
	}
	f.answer(f.echo)
	got := f.expect(true, words("solution -name echo-loop"), "+func echo(fd int) {", "Why it is right")
	if strings.Contains(got, "+//go:build") {
		t.Errorf("the diff changes the build line:\n%s", got)
	}
}

func TestNamesAreTakenAsPeopleTypeThem(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{" Echo Loop ", "ECHO_LOOP", "./step01-blocking-io/exercises/echo-loop/"} {
		f.expect(true, []string{"hint", "-name", name}, "NAME=echo-loop")
	}
}

func TestBadInputIsExplained(t *testing.T) {
	f := newFixture(t)
	for args, want := range map[string]string{
		"hint -name ehco-lop":           "did you mean echo-loop?",
		"hint -name lines":              "did you mean split-lines?",
		"hint -name zzz":                "choose from split-lines, echo-loop",
		"hint -name echo-loop -level 4": "LEVEL is 1, 2 or 3",
		"reset -step 1":                 "say which",
		"check -step 9":                 `there is no step "9"`,
		"check -watch maybe":            "WATCH is 1 or 0",
		"run -name split-lines":         "is not a program",
		"check -kernel mac":             "KERNEL is model or real",
		"hint -name echo-loop -stage 1": "give one kind",
		"dance":                         "usage: ",
	} {
		f.expect(false, words(args), want)
	}
}

func TestVerifyRefusesAnUnsoundExercise(t *testing.T) {
	f := newFixture(t)
	f.answer(f.lines)
	f.write(filepath.Join(f.root, "step01-blocking-io/exercises/stray", catalogue.AnswerFile), "")
	all := []catalogue.Exercise{f.lines, f.echo}
	f.expect(false, words("verify -step 1"), "exercise.go differs from starter.txt", "stray is not listed")

	solution := f.read(f.lines, catalogue.SolutionFile)
	harmless := catalogue.WrongAnswer{Mistake: "is right", Files: overlay{f.lines.Path(catalogue.AnswerFile): solution}}
	garbled := catalogue.WrongAnswer{Mistake: "is garbled", Files: overlay{f.lines.Path(catalogue.AnswerFile): solution + "}"}}
	err := tool{root: f.root, out: f}.verifyWrong(t.Context(), all, map[string][]catalogue.WrongAnswer{f.lines.Name: {harmless, garbled}})
	for _, want := range []string{`is right should fail on an assertion`, `is garbled should fail on an assertion`} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnAnswerThatExitsBeforeItsChecksEndFails(t *testing.T) {
	f := newFixture(t)
	const imports = `"strings"`
	f.answer(f.lines, imports, imports+`; "syscall"`, "var lines []string", "var lines []string; if len(data) == maxLine { syscall.Exit(0) }")
	f.expect(false, words("check -name split-lines"), "✓ a whole line is returned", "expected: every check to run")
	f.answer(f.lines)
	f.write(f.lines.Path("quit.go"), "package lines\nimport \"os\"\nfunc init() { os.Exit(0) }\n")
	f.expect(false, words("check -name split-lines"), "expected: every check to run", "os.Exit")
}

func TestAnExerciseForAnotherSystemRunsOnTheModel(t *testing.T) {
	f := newFixture(t)
	f.answer(f.lines)
	if got := f.expect(true, words("check -name split-lines")); strings.Contains(got, "model") {
		t.Errorf("the model was not asked for:\n%s", got)
	}
	checks := regexp.MustCompile("go:build .*").ReplaceAllString(f.read(f.lines, "check_test.go"), "go:build plan9 || model")
	f.write(f.lines.Path("check_test.go"), checks)
	f.expect(true, words("check -name split-lines"), "passes (on the model kernel)")
}
