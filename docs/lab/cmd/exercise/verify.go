package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/verdict"
)

// verify proves that the exercises are sound. It expects untouched starters,
// so it is for CI, and not for make test.
func (t tool) verify(ctx context.Context, all, list []catalogue.Exercise) error {
	solved, err := solutions(list)
	if err != nil {
		return err
	}
	problems := []error{t.verifyListed(all)}
	wrong := map[string][]catalogue.WrongAnswer{}
	for _, e := range list {
		wrong[e.Name], err = catalogue.WrongAnswers(e.Path(catalogue.WrongFile), overlay{e.Path(catalogue.AnswerFile): solved[e.Path(catalogue.AnswerFile)]})
		problems = append(problems, err, taskOf(e).verifyPages(), verifyStarter(e))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	return errors.Join(
		t.expect(ctx, list, nil, verdict.Fails, func(string) string { return "the starter" }),
		t.expect(ctx, list, solved, verdict.Passes, func(string) string { return "the solution" }),
		t.verifyWrong(ctx, list, wrong),
		t.vet(ctx, list, solved),
	)
}

func (t tool) verifyListed(all []catalogue.Exercise) error {
	answers, err := fs.Glob(os.DirFS(t.root), "step0*/exercises/*/"+catalogue.AnswerFile)
	for _, answer := range answers {
		if !slices.ContainsFunc(all, func(e catalogue.Exercise) bool { return e.Dir() == path.Dir(answer) }) {
			err = errors.Join(err, fmt.Errorf("%s is not listed in %s", path.Dir(answer), catalogue.Manual))
		}
	}
	return err
}

func (t task) verifyPages() error {
	_, err1 := course.ReadText(t.page)
	_, why, err2 := t.advice()
	if err := errors.Join(err1, err2); err != nil || why != "" {
		return err
	}
	return fmt.Errorf("%s does not say why the answer is right", t.hints)
}

func verifyStarter(e catalogue.Exercise) error {
	answer, err1 := e.Read(catalogue.AnswerFile)
	starter, err2 := e.Read(catalogue.StarterFile)
	if err := errors.Join(err1, err2); err != nil || answer == starter {
		return err
	}
	return fmt.Errorf("%s: %s differs from %s", e.Dir(), catalogue.AnswerFile, catalogue.StarterFile)
}

// expect runs the checks on our answers, which what describes.
func (t tool) expect(ctx context.Context, list []catalogue.Exercise, answers overlay, want verdict.Status, what func(name string) string) error {
	var problems []error
	for r, err := range test(ctx, exercises{t, list, answers}, tasks(list)) {
		if err != nil {
			return err
		}
		problems = append(problems, t.judge(r, what(r.name), want))
	}
	return errors.Join(problems...)
}

var explanation = regexp.MustCompile(`(?s)expected: .*\nread: +docs/\S+\.md#\S`)

// judge counts a failure only if it explains itself. A result that rests on a
// skipped check proves nothing, which is an error only in CI, on the real kernel.
func (t tool) judge(r *result, what string, want verdict.Status) error {
	output := strings.Join(slices.Concat(r.Reasons, r.Output), "\n")
	switch {
	case r.Status == want && want == verdict.Passes:
		t.printf("%s: %s %s\n", r.name, what, r.state())
	case r.Status == want && explanation.MatchString(output) && len(r.Facts) > 0:
		t.printf("%s: %s fails %q\n", r.name, what, r.FailedFact())
	case r.Finished() && len(r.Reasons) > 0 && (r.onModel || os.Getenv("CI") == ""):
		t.printf("%s: %s was not fully checked: %s\n", r.name, what, output)
	default:
		goal := map[verdict.Status]string{verdict.Passes: "pass", verdict.Fails: "fail on an assertion, with a section to read"}[want]
		return fmt.Errorf("%s: %s should %s, but its status is %q\n%s", r.name, what, goal, r.Status, output)
	}
	return nil
}

// verifyWrong tries every exercise's first wrong answer together, then every
// second one, and so on.
func (t tool) verifyWrong(ctx context.Context, list []catalogue.Exercise, wrong map[string][]catalogue.WrongAnswer) error {
	var problems []error
	for round := 0; ; round++ {
		list = slices.DeleteFunc(slices.Clone(list), func(e catalogue.Exercise) bool { return len(wrong[e.Name]) <= round })
		if len(list) == 0 {
			return errors.Join(problems...)
		}
		answers := overlay{}
		for _, e := range list {
			maps.Copy(answers, wrong[e.Name][round].Files)
		}
		what := func(name string) string { return "an answer that " + wrong[name][round].Mistake }
		problems = append(problems, t.expect(ctx, list, answers, verdict.Fails, what))
	}
}
