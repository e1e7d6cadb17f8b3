package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
)

var systems = []string{"linux/amd64", "linux/arm64", "darwin/arm64", "freebsd/amd64"}

// verify proves that the exercises are sound. It expects untouched starters,
// so it is for CI, and not for make test.
func (t tool) verify(ctx context.Context, all, list []exercise) error {
	problems := []error{t.verifyListed(all)}
	wrong := map[string][]wrongAnswer{}
	for _, e := range list {
		answers, err := e.wrongAnswers()
		wrong[e.name] = answers
		problems = append(problems, err, e.verifyFiles())
	}
	solved, err := solutions(list)
	if err := errors.Join(append(problems, err)...); err != nil {
		return err
	}
	return errors.Join(
		t.expect(ctx, list, nil, fails, func(exercise) string { return "the starter" }),
		t.expect(ctx, list, solved, passes, func(exercise) string { return "the solution" }),
		t.verifyWrong(ctx, list, wrong),
		t.vet(ctx, list, solved),
	)
}

func (t tool) verifyListed(all []exercise) error {
	answers, err := fs.Glob(os.DirFS(t.root), "step0*/exercises/*/"+answerFile)
	for _, answer := range answers {
		if !slices.ContainsFunc(all, func(e exercise) bool { return e.dir() == path.Dir(answer) }) {
			err = errors.Join(err, fmt.Errorf("%s is not listed in %s", path.Dir(answer), manual))
		}
	}
	return err
}

func (e exercise) verifyFiles() error {
	_, err1 := e.read(taskFile)
	_, _, err2 := e.advice()
	answer, err3 := e.read(answerFile)
	starter, err4 := e.read(starterFile)
	if err := errors.Join(err1, err2, err3, err4); err != nil || answer == starter {
		return err
	}
	return fmt.Errorf("%s: %s differs from %s", e.dir(), answerFile, starterFile)
}

var explanation = regexp.MustCompile(`(?s)expected: .*\nread: +docs/\S+\.md#\S`)

// expect runs the checks. A failure counts only if it explains itself.
func (t tool) expect(ctx context.Context, list []exercise, answers overlay, want status, what func(exercise) string) error {
	var problems []error
	for r, err := range t.test(ctx, list, answers, "-count=1", sideBySide) {
		if err != nil {
			return err
		}
		output := strings.Join(r.output, "\n")
		explained := explanation.MatchString(output)
		switch {
		case r.status == skipped:
			t.printf("%s: %s\n", r.name, output)
		case r.status == want && want == passes:
			t.printf("%s: %s passes\n", r.name, what(r.exercise))
		case r.status == want && explained && len(r.facts) > 0:
			t.printf("%s: %s fails %q\n", r.name, what(r.exercise), r.facts[len(r.facts)-1].name)
		default:
			goal := map[status]string{passes: "pass", fails: "fail on an assertion, with a section to read"}[want]
			problems = append(problems, fmt.Errorf("%s: %s should %s, but its status is %q\n%s",
				r.name, what(r.exercise), goal, r.status, output))
		}
	}
	return errors.Join(problems...)
}

// verifyWrong tries every exercise's first wrong answer together, then every
// second one, and so on. An overlay leaves the real files alone.
func (t tool) verifyWrong(ctx context.Context, list []exercise, wrong map[string][]wrongAnswer) error {
	var problems []error
	for round := 0; ; round++ {
		list = slices.DeleteFunc(slices.Clone(list), func(e exercise) bool { return len(wrong[e.name]) <= round })
		if len(list) == 0 {
			return errors.Join(problems...)
		}
		answers := overlay{}
		for _, e := range list {
			answers[e.path(answerFile)] = wrong[e.name][round].source
		}
		what := func(e exercise) string { return "an answer that " + wrong[e.name][round].mistake }
		problems = append(problems, t.expect(ctx, list, answers, fails, what))
	}
}

// vet looks at the starters, and then at the solutions.
func (t tool) vet(ctx context.Context, list []exercise, solved overlay) error {
	scratch, err := os.MkdirTemp("", "vet")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	for _, answers := range []overlay{nil, solved} {
		replace, err := answers.flag(scratch)
		if err != nil {
			return err
		}
		for _, system := range systems {
			goos, goarch, _ := strings.Cut(system, "/")
			cmd := exec.Command("go", append([]string{"vet", "-tags=exercise", replace}, packages(list)...)...)
			cmd.Dir, cmd.Env = t.root, append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)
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
func (t tool) lint(ctx context.Context, list []exercise) error {
	solved, err := solutions(list)
	if err != nil {
		return err
	}
	copied := filepath.Join(t.root, ".bin", "solved") // always the same, so that the linter's cache is of use
	if err := t.copyModule(copied, solved); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(copied) }()
	cmd := exec.Command("golangci-lint", append([]string{"run", "--build-tags=exercise"}, packages(list)...)...)
	cmd.Dir = copied
	if err := proc.Run(ctx, cmd); err != nil {
		return fmt.Errorf("each %s below stands for its solution, in %s: %w", answerFile, course.AnswersDir, err)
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
