package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/aymanbagabas/go-udiff"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

const hintLevels = 3

var fold = regexp.MustCompile(`(?s)</summary>\s*(.*?)\s*</details>`)

// advice returns the hints, and why the solution is right.
func (e exercise) advice() (hints []string, why string, _ error) {
	text, err := e.read(hintsFile)
	if err != nil {
		return nil, "", err
	}
	for _, match := range fold.FindAllStringSubmatch(text, -1) {
		hints = append(hints, match[1])
	}
	if len(hints) != hintLevels+1 {
		return nil, "", fmt.Errorf("%s needs %d hints and an explanation", e.path(hintsFile), hintLevels)
	}
	return hints[:hintLevels], hints[hintLevels], nil
}

func (t tool) hint(e exercise, typed string) error {
	level, err := strconv.Atoi(strings.TrimSpace(typed))
	if err != nil || level < 1 || level > hintLevels {
		return fmt.Errorf("LEVEL is 1, 2 or 3, not %q; after that there is make solution NAME=%s", typed, e.name)
	}
	hints, _, err := e.advice()
	if err != nil {
		return err
	}
	for i, hint := range hints[:level] {
		t.printf("%s\n%s\n\n", term.Bold("Hint ", i+1, " of ", hintLevels), hint)
	}
	if level < hintLevels {
		t.printf("More: make hint NAME=%s LEVEL=%d\n", e.name, level+1)
	} else {
		t.printf("The answer: make solution NAME=%s\n", e.name)
	}
	return nil
}

func (t tool) solution(e exercise) error {
	starter, err1 := e.read(starterFile)
	solution, err2 := e.solution()
	_, why, err3 := e.advice()
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	for line := range strings.Lines(udiff.Unified("starter", "solution", starter, solution)) {
		paint := fmt.Sprint
		switch line[0] {
		case '+':
			paint = term.Green
		case '-':
			paint = term.Red
		}
		t.printf("%s\n", paint(strings.TrimSuffix(line, "\n")))
	}
	t.printf("\n%s\n%s\n", term.Bold("Why it is right"), why)
	return nil
}

func (t tool) reset(e exercise) error {
	starter, err := e.read(starterFile)
	if err != nil {
		return err
	}
	switch answer, err := e.read(answerFile); {
	case errors.Is(err, fs.ErrNotExist): // nothing to save
	case err != nil:
		return err
	case answer == starter:
		t.printf("%s/%s is the starter already.\n", e.dir(), answerFile)
		return nil
	default:
		name, err := e.save(answer)
		if err != nil {
			return err
		}
		t.printf("Saved your version as %s/%s\n", e.dir(), name)
	}
	if err := os.WriteFile(e.path(answerFile), []byte(starter), 0o644); err != nil {
		return err
	}
	t.printf("Restored the starter in %s/%s\n", e.dir(), answerFile)
	return nil
}

// save writes answer under a name that no earlier save has.
func (e exercise) save(answer string) (string, error) {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%d.saved", answerFile, n)
		f, err := os.OpenFile(e.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = f.WriteString(answer)
		return name, errors.Join(err, f.Close())
	}
}

// serve becomes the learner's program, so that Ctrl-C and the exit code are
// that program's own.
func (t tool) serve(ctx context.Context, e exercise, portBase int, args []string) error {
	command, err := t.build(ctx, e, portBase, args)
	if err != nil {
		return err
	}
	return syscall.Exec(command[0], command, os.Environ())
}

// build returns the command line that runs the learner's program. An -addr
// among args wins, as it comes later. The programs that serve nobody read no flags.
func (t tool) build(ctx context.Context, e exercise, portBase int, args []string) ([]string, error) {
	if _, err := os.Stat(e.path("main.go")); err != nil {
		return nil, fmt.Errorf("%s is not a program; check it with: make exercise NAME=%[1]s", e.name)
	} else if err := e.missing(); err != nil {
		return nil, err
	}
	program, err := proc.Build(ctx, e.path("."), filepath.Join(t.root, ".bin", "exercises"))
	if err != nil {
		return nil, err
	}
	return append([]string{program, "-addr", fmt.Sprint("127.0.0.1:", portBase+e.step.Number)}, args...), nil
}
