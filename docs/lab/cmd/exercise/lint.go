package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
)

var systems = []string{"linux/amd64", "linux/arm64", "darwin/arm64", "freebsd/amd64"}

// packages names, for the go command, the exercises that a system can run.
func packages(list []catalogue.Exercise, goos string) (dirs []string) {
	for _, e := range list {
		if runsOn(e, goos) {
			dirs = append(dirs, "./"+e.Dir())
		}
	}
	return dirs
}

// vet looks at the starters, and then at the solutions.
func (t tool) vet(ctx context.Context, list []catalogue.Exercise, solved overlay) error {
	scratch, err := os.MkdirTemp("", "vet")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	for _, answers := range []overlay{nil, solved} {
		replace, err := proc.Package{Files: answers}.OverlayFlag(scratch)
		if err != nil {
			return err
		}
		for _, system := range systems {
			goos, goarch, _ := strings.Cut(system, "/")
			dirs := packages(list, goos)
			if len(dirs) == 0 {
				continue
			}
			cmd := exec.Command("go", append([]string{"vet", "-tags=exercise", replace}, dirs...)...)
			cmd.Dir = t.root
			cmd.Env = append(cmd.Environ(), "GOOS="+goos, "GOARCH="+goarch)
			if err := proc.Run(ctx, cmd); err != nil {
				return fmt.Errorf("for %s: %w", system, err)
			}
		}
	}
	t.printf("go vet passes for %s\n", strings.Join(systems, ", "))
	return nil
}

// lint works on a copy of the course with the solutions in place, because
// golangci-lint cannot read an overlay.
func (t tool) lint(ctx context.Context, list []catalogue.Exercise) error {
	solved, err := solutions(list)
	if errors.Is(err, catalogue.ErrNoSolutions) {
		t.printf("There are no solutions here to lint.\n")
		return nil
	} else if err != nil {
		return err
	}
	copied := filepath.Join(course.Bin(t.root), "solved") // always the same, so that the linter's cache is of use
	if err := t.copyModule(copied, solved); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(copied) }()
	for _, goos := range []string{"linux", "darwin"} {
		dirs := packages(list, goos)
		if len(dirs) == 0 {
			continue
		}
		cmd := exec.Command("golangci-lint", append([]string{"run", "--build-tags=exercise"}, dirs...)...)
		cmd.Dir, cmd.Env = copied, append(os.Environ(), "GOOS="+goos)
		if err := proc.Run(ctx, cmd); err != nil {
			return fmt.Errorf("each %s below stands for its solution, in %s: %w", catalogue.AnswerFile, course.AnswersDir, err)
		}
		list = slices.DeleteFunc(slices.Clone(list), func(e catalogue.Exercise) bool { return runsOn(e, goos) })
	}
	t.printf("The solutions pass golangci-lint.\n")
	return nil
}

// copyModule copies what the exercises need to compile, with answers in place of the learner's.
func (t tool) copyModule(to string, answers overlay) error {
	problems := []error{os.RemoveAll(to), os.CopyFS(filepath.Join(to, "docs/kit"), os.DirFS(filepath.Join(t.root, "docs/kit")))}
	for _, step := range course.Steps {
		problems = append(problems, os.CopyFS(filepath.Join(to, step.Dir), os.DirFS(filepath.Join(t.root, step.Dir))))
	}
	for _, file := range []string{"go.mod", "go.sum", "docs/lab/go.mod", ".golangci.yml"} {
		text, err := os.ReadFile(filepath.Join(t.root, file))
		problems = append(problems, err, course.WriteFile(filepath.Join(to, file), text))
	}
	for file, text := range answers {
		problems = append(problems, course.WriteFile(to+strings.TrimPrefix(file, t.root), []byte(text)))
	}
	return errors.Join(problems...)
}
