package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/shirou/gopsutil/v4/process"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/story"
)

var repository = shelf{filepath.Join("..", "..", "..", "..")}

// scratch returns a copy of the committed recordings and the book's theme, for tests that write.
func scratch(t *testing.T) shelf {
	t.Helper()
	s := shelf{t.TempDir()}
	for _, dir := range []string{"docs/traces", "docs/lab/cmd/book/assets"} {
		if err := os.CopyFS(filepath.Join(s.root, dir), os.DirFS(filepath.Join(repository.root, dir))); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func output(t *testing.T, s shelf, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), s, args, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantText(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func needStrace(t *testing.T) {
	t.Helper()
	steptest.NeedLinux(t)
	labtest.Need(t, "strace")
}

func TestRecordingsKnowEveryTimeout(t *testing.T) {
	for _, subject := range scene.Subjects {
		recording, err := story.LoadCommitted(repository.root, subject.Name)
		if err != nil {
			t.Fatal(err)
		}
		hasTimer := subject.Name == "step06" || subject.Name == "step07"
		for _, f := range story.Tell(recording).Frames {
			if strings.Contains(f.Call, "unknown") || hasTimer && strings.Contains(f.Call, "for ever") {
				t.Errorf("%s, act %d: %s", subject.Name, f.Act+1, f.Call)
			}
		}
	}
}

func TestStoriesAreShortAndHaveEveryAct(t *testing.T) {
	s := scratch(t)
	for _, subject := range scene.Subjects {
		text := output(t, s, "-step", subject.Name, "-recorded")
		wantText(t, text, scene.Acts...)
		if lines := strings.Count(text, "\n"); lines > 70 {
			t.Errorf("%s takes %d lines", subject.Name, lines)
		}
		for line := range strings.SplitSeq(text, "\n") {
			if len(line) > 100 {
				t.Errorf("%s has a line of %d columns: %s", subject.Name, len(line), line)
			}
		}
	}
}

func TestANarrowStoryFitsEightyColumns(t *testing.T) {
	for _, subject := range scene.Subjects {
		recording, err := story.LoadCommitted(repository.root, subject.Name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(story.Tell(recording).Text(true), "\n") {
			if len(line) > 80 {
				t.Errorf("%s has a line of %d columns: %s", subject.Name, len(line), line)
			}
		}
	}
}

// Each server must show what its chapter is about.
var lessons = map[string][]string{
	"step01": {"(in read, on alice)", "(in write, on alice)", `read(bob) = "hello\nagain\n"`},
	"step02": {"A partial write", "Spins: "},
	"step03": {"select(read [listener bob idle1 idle2 idle3 idle4 idle5 idle6 idle7 idle8], write [alice]"},
	"step04": {"epoll_ctl(MOD, alice, write)", "epoll_wait(for ever) = alice:write"},
	"step05": {"epoll_ctl(DEL, alice)", "(in epoll_wait)"},
	"step06": {" ms) = nothing", `write(stdout, "clients: 9\n")`, "killed by SIGINT"},
	"step07": {"write(wakeup.w, ", "exit(0)"},
	"kv":     {`write(bob, "+OK\r\n")`, "epoll_ctl(MOD, alice, read+write)", "exit(0)"},
	"redis":  {`write(bob, "+OK\r\n")`, "epoll_ctl(MOD, alice, read+write)", "exit(0)"},
}

func TestLiveTracesTellTheRecordedStories(t *testing.T) {
	needStrace(t)
	figures := regexp.MustCompile(`\b\d[\d,]*\b| +`)
	for _, subject := range scene.Subjects {
		t.Run(subject.Name, func(t *testing.T) {
			t.Parallel()
			if subject.Name == "redis" {
				labtest.Need(t, "redis-server")
			}
			live, err := record(t.Context(), subject)
			if err != nil {
				t.Fatal(err)
			}
			recorded, err := story.LoadCommitted(repository.root, subject.Name)
			if err != nil {
				t.Fatal(err)
			}
			got, want := story.Tell(live).Text(false), story.Tell(recorded).Text(false)
			wantText(t, got, lessons[subject.Name]...)
			wantText(t, want, lessons[subject.Name]...)
			// Which write blocks is up to the kernel, and Redis's calls to its version.
			if subject.Name == "step01" || subject.Name == "redis" || !live.Tidy() {
				return
			}
			diff := cmp.Diff(figures.ReplaceAllString(want, " "), figures.ReplaceAllString(got, " "))
			if diff != "" {
				t.Errorf("if the server has changed, run make traces (-recorded +live):\n%s", diff)
			}
		})
	}
}

func TestLiveTracePassesFlagsOnAndWritesAPage(t *testing.T) {
	needStrace(t)
	t.Parallel()
	s := scratch(t)
	wantText(t, output(t, s, "-step", " Step07 ", "-backend", "select"),
		"Traced just now", "select(read [listener wakeup alice bob ", "docs/_out/trace-step07.html")
	page, err := os.ReadFile(filepath.Join(s.root, "docs/_out/trace-step07.html"))
	if want := `"first":"show=traced"`; !bytes.Contains(page, []byte(want)) {
		t.Errorf("the page lacks %q (error: %v)", want, err)
	}
}

func TestTheLearnersLoopIsTraced(t *testing.T) {
	if !course.HasAnswers("../../../..") {
		t.Skip("skipped: this copy of the course has no answers")
	}
	needStrace(t)
	t.Parallel()
	wantText(t, output(t, scratch(t), "-dir", "docs/answers/myloop"),
		"Your server: myloop", "accept(listener) = idle8", "A partial write", "exit(0)", "trace-yours.html")
}

func TestAServerThatFailsIsToldUpToItsFailure(t *testing.T) {
	needStrace(t)
	t.Parallel()
	var out strings.Builder
	err := run(t.Context(), scratch(t), []string{"-dir", "docs/lab/cmd/trace/testdata/shouter"}, &out)
	wantText(t, out.String(), `write(bob, "HELLO\n")`)
	wantText(t, fmt.Sprint(err), "act 3", `got the reply "HELLO\n"`)
}

func TestInterruptingLeavesNoProcess(t *testing.T) {
	needStrace(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	dir := t.TempDir() // both strace and the server have it on their command lines
	running := func() (n int) {
		processes, err := process.Processes()
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range processes {
			if line, _ := p.Cmdline(); strings.Contains(line, dir) {
				n++
			}
		}
		return n
	}
	during := 0
	_, err := scene.Play(ctx, scene.Subjects[0], dir, func(act int) {
		if act == scene.Flood {
			during = running()
			interrupt()
		}
	})
	if after := running(); !errors.Is(err, context.Canceled) || during != 2 || after != 0 {
		t.Errorf("error %v; %d processes during and %d after, want 2 and 0", err, during, after)
	}
}

func TestWithoutStraceTheRecordingIsToldAndSaysSo(t *testing.T) {
	onlyGo := t.TempDir()
	if err := os.Symlink(labtest.Need(t, "go"), filepath.Join(onlyGo, "go")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", onlyGo)
	s := scratch(t)
	wantText(t, output(t, s, "-step", "3"), "A recording made on Linux, because strace", "docs/_out/trace-step03.html")
	if err := run(t.Context(), s, []string{"-record"}, nil); err == nil {
		t.Error("-record succeeded without strace")
	}
}

func TestBadInputNamesTheCause(t *testing.T) {
	for args, want := range map[string]string{
		"":                        "say which step",
		"-step 8":                 `there is no step "8": choose 01 to 07, kv or redis`,
		"-step 3 -edge":           "only step 04",
		"-step 4 -backend select": "only steps 05 to 07",
		"-step 4 -edge -recorded": "need a live trace",
		"-step 4 -record":         "all together",
		"-step 4 extra":           `unexpected argument "extra"`,
		"-step 4 -dir myloop":     "DIR or NAME, and nothing else",
		"-threads":                "-threads; ARGS=-help",
	} {
		err := run(t.Context(), shelf{t.TempDir()}, strings.Fields(args), nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", args, err, want)
		}
	}
}
