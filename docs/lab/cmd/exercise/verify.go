package main

import (
	"context"
	"encoding/json"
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
	if err := errors.Join(problems...); err != nil {
		return err
	}
	return errors.Join(
		t.expect(ctx, list, fails, func(exercise) string { return "the starter" }, "-tags=exercise"),
		t.expect(ctx, list, passes, func(exercise) string { return "the solution" }, "-tags=solution"),
		t.verifyWrong(ctx, list, wrong),
		t.vet(ctx, list),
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
func (t tool) expect(ctx context.Context, list []exercise, want status, what func(exercise) string, flags ...string) error {
	var problems []error
	for r, err := range t.test(ctx, list, append(flags, "-count=1", sideBySide)...) {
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

// A wrongAnswer is the solution with a plausible mistake made in it.
type wrongAnswer struct{ mistake, source string }

// wrongAnswers reads paragraphs of the form "# mistake", "-old text", "+new text".
func (e exercise) wrongAnswers() ([]wrongAnswer, error) {
	solution, err1 := e.read(solutionFile)
	text, err2 := e.read(wrongFile)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	var answers []wrongAnswer
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		lines := map[byte][]string{}
		for line := range strings.Lines(paragraph) {
			lines[line[0]] = append(lines[line[0]], strings.TrimSuffix(line[1:], "\n"))
		}
		mistake, old := strings.TrimSpace(strings.Join(lines['#'], "")), strings.Join(lines['-'], "\n")
		if old == "" || strings.Count(solution, old) != 1 {
			return nil, fmt.Errorf("%s/%s: %q must match %s exactly once", e.dir(), wrongFile, old, solutionFile)
		}
		answers = append(answers, wrongAnswer{mistake, strings.Replace(solution, old, strings.Join(lines['+'], "\n"), 1)})
	}
	return answers, nil
}

// verifyWrong tries every exercise's first wrong answer together, then every
// second one, and so on. An overlay leaves the real files alone.
func (t tool) verifyWrong(ctx context.Context, list []exercise, wrong map[string][]wrongAnswer) error {
	scratch, err := os.MkdirTemp("", "wrong")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	var problems []error
	for round := 0; ; round++ {
		list = slices.DeleteFunc(slices.Clone(list), func(e exercise) bool { return len(wrong[e.name]) <= round })
		if len(list) == 0 {
			return errors.Join(problems...)
		}
		replace := map[string]string{}
		for _, e := range list {
			file := filepath.Join(scratch, e.name+".go")
			replace[e.path(solutionFile)] = file
			problems = append(problems, os.WriteFile(file, []byte(wrong[e.name][round].source), 0o644))
		}
		overlay := filepath.Join(scratch, "overlay.json")
		text, err := json.Marshal(struct{ Replace map[string]string }{replace})
		what := func(e exercise) string { return "an answer that " + wrong[e.name][round].mistake }
		problems = append(problems, err, os.WriteFile(overlay, text, 0o644),
			t.expect(ctx, list, fails, what, "-tags=solution", "-overlay="+overlay))
	}
}

func (t tool) vet(ctx context.Context, list []exercise) error {
	var dirs []string
	for _, e := range list {
		dirs = append(dirs, "./"+e.dir())
	}
	for _, system := range systems {
		goos, goarch, _ := strings.Cut(system, "/")
		for _, tag := range []string{"exercise", "solution"} {
			cmd := exec.CommandContext(ctx, "go", append([]string{"vet", "-tags=" + tag}, dirs...)...)
			cmd.Dir, cmd.Env = t.root, append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)
			if out, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("go vet -tags %s for %s: %w\n%s", tag, system, err, out)
			}
		}
		t.printf("go vet passes for %s\n", system)
	}
	return nil
}
