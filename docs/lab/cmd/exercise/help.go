package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
	"eventloop/docs/lab/internal/verdict"
)

const hintLevels = 3

var fold = regexp.MustCompile(`(?s)</summary>\s*(.*?)\s*</details>`)

// advice returns the hints, and why the solution is right. The students' archive has no why.
func (t task) advice() (hints []string, why string, _ error) {
	text, err := course.ReadText(t.hints)
	if err != nil {
		return nil, "", err
	}
	for _, match := range fold.FindAllStringSubmatch(plain(text), -1) {
		hints = append(hints, match[1])
	}
	if len(hints) < hintLevels || len(hints) > hintLevels+1 {
		return nil, "", fmt.Errorf("%s needs %d hints and an explanation", t.hints, hintLevels)
	}
	return hints[:hintLevels], strings.Join(hints[hintLevels:], ""), nil
}

func (t tool) hint(on task, typed string) error {
	level, err := strconv.Atoi(strings.TrimSpace(typed))
	if err != nil || level < 1 || level > hintLevels {
		return fmt.Errorf("LEVEL is 1, 2 or 3, not %q; after that there is make solution %s", typed, on.option)
	}
	hints, why, err := on.advice()
	if err != nil {
		return err
	}
	for i, hint := range hints[:level] {
		t.printf("%s\n%s\n\n", term.Bold("Hint ", i+1, " of ", hintLevels), hint)
	}
	if level < hintLevels {
		t.printf("More: make hint %s LEVEL=%d\n", on.option, level+1)
	} else if why != "" {
		t.printf("The answer: make solution %s\n", on.option)
	}
	return nil
}

// solution shows what the answer changes, in files by name.
func (t tool) solution(on task, before, after map[string]string) error {
	_, why, err := on.advice()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		for line := range strings.Lines(udiff.Unified("before/"+name, "after/"+name, before[name], after[name])) {
			paint := fmt.Sprint
			switch line[0] {
			case '+':
				paint = term.Green
			case '-':
				paint = term.Red
			}
			t.printf("%s\n", paint(strings.TrimSuffix(line, "\n")))
		}
	}
	t.printf("\n%s\n%s\n", term.Bold("Why it is right"), why)
	return nil
}

func (t tool) exerciseSolution(e catalogue.Exercise) error {
	starter, err1 := e.Read(catalogue.StarterFile)
	solution, err2 := e.Solution()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	return t.solution(taskOf(e), map[string]string{catalogue.AnswerFile: starter}, map[string]string{catalogue.AnswerFile: solution})
}

func (t tool) stageSolution(stage task, n int) error {
	after, err := t.stageFiles(n)
	if err != nil {
		return err
	}
	before, err := t.stageFiles(n - 1)
	if err != nil {
		return err
	}
	return t.solution(stage, before, after)
}

func (t tool) reset(e catalogue.Exercise) error {
	starter, err := e.Read(catalogue.StarterFile)
	if err != nil {
		return err
	}
	switch answer, err := e.Read(catalogue.AnswerFile); {
	case errors.Is(err, fs.ErrNotExist): // nothing to save
	case err != nil:
		return err
	case answer == starter:
		t.printf("%s/%s is the starter already.\n", e.Dir(), catalogue.AnswerFile)
		return nil
	default:
		name, err := saveAnswer(e)
		if err != nil {
			return err
		}
		t.printf("Saved your version as %s\n", relative(t.root, name))
	}
	if err := os.WriteFile(e.Path(catalogue.AnswerFile), []byte(starter), 0o644); err != nil {
		return err
	}
	t.printf("Restored the starter in %s/%s\n", e.Dir(), catalogue.AnswerFile)
	return nil
}

// saveAnswer copies the learner's file, byte for byte, to a name that no earlier save has.
func saveAnswer(e catalogue.Exercise) (string, error) {
	answer, err := os.ReadFile(e.Path(catalogue.AnswerFile))
	if err != nil {
		return "", err
	}
	return claim(e.Path(catalogue.AnswerFile), func(name string) error {
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		_, err = f.Write(answer)
		return errors.Join(err, f.Close())
	})
}

// commandLine builds an exercise for make run.
func (t tool) commandLine(ctx context.Context, e catalogue.Exercise, args []string) ([]string, error) {
	if _, err := os.Stat(e.Path("main.go")); err != nil {
		return nil, fmt.Errorf("%s is not a program; check it with: make exercise NAME=%[1]s", e.Name)
	} else if err := e.Missing(); err != nil {
		return nil, err
	}
	program := filepath.Join(course.Bin(t.root), "exercises", e.Name)
	if err := (proc.Package{Root: t.root, Dir: e.Path("."), System: t.modelFor(e)}).Build(ctx, program); err != nil {
		return nil, fmt.Errorf("%s %s\n%w", e.Dir(), verdict.Broken, err)
	}
	return t.listening(program, e.Step.Number, args), nil
}

// listening returns the command line that runs a program on a port above
// PORTBASE. An -addr among args wins, as it comes later. The programs that
// serve nobody read no flags.
func (t tool) listening(program string, port int, args []string) []string {
	return append([]string{program, "-addr", fmt.Sprint("127.0.0.1:", t.portBase+port)}, args...)
}
