package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"regexp"
	"slices"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/verdict"
)

// exercises is the track of exercises, each of which stands alone.
type exercises struct {
	tool
	all     []catalogue.Exercise
	answers overlay // in place of the learner's
}

func taskOf(e catalogue.Exercise) task {
	return task{
		name: e.Name, option: "NAME=" + e.Name, checks: e.Dir(),
		row:   fmt.Sprintf("%s  %-17s %-15s %2s min", e.Step.ID(), e.Name, e.Kind, e.Minutes),
		about: fmt.Sprintf("step %s, about %s minutes", e.Step.ID(), e.Minutes),
		page:  e.Path(catalogue.TaskFile), hints: e.Path(catalogue.HintsFile), work: e.Path("."), edit: e.Dir() + "/" + catalogue.AnswerFile,
	}
}

func tasks(list []catalogue.Exercise) (all []task) {
	for _, e := range list {
		all = append(all, taskOf(e))
	}
	return all
}

// test uses one go test, so that packages are loaded and built once.
func (x exercises) test(ctx context.Context, list []task) iter.Seq2[*result, error] {
	return func(yield func(*result, error) bool) {
		if err := x.stream(ctx, list, func(r *result) bool { return yield(x.advise(r), nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func (x exercises) stream(ctx context.Context, list []task, yield func(*result) bool) error {
	// A go command that is stopped does not tidy up after itself.
	scratch, err := os.MkdirTemp("", "exercise")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	replace, err := x.answers.flag(scratch)
	if err != nil {
		return err
	}
	// Go's cache would keep a lucky pass, or a skip whose cause has gone.
	args := []string{"test", "-json", "-tags=exercise", "-vet=off", "-count=1", "-timeout=2m", fmt.Sprint("-p=", sideBySide), replace}
	for _, each := range list {
		args = append(args, "./"+each.checks)
	}
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = x.root, append(os.Environ(), "GOTMPDIR="+scratch)
	return follow(ctx, cmd, list, yield)
}

var switchedOff = regexp.MustCompile(`(?m)^//go:build (.* )?solution\b`)

// advise explains the two failures that the compiler's complaints would only hide.
func (x exercises) advise(r *result) *result {
	if r.Status != verdict.Broken {
		return r
	}
	e := x.all[slices.IndexFunc(x.all, func(e catalogue.Exercise) bool { return e.Name == r.name })]
	answer, _ := e.Read(catalogue.AnswerFile) // this is only advice, so do without
	if err := e.Missing(); err != nil {
		r.Status, r.Output = verdict.Missing, []string{err.Error()}
	} else if line := switchedOff.FindString(answer); line != "" {
		r.Output = []string{fmt.Sprintf("delete this line of %s, which switches the file off: %s", catalogue.AnswerFile, line)}
	}
	return r
}

func (exercises) again(list []task, current task) []task { return list[slices.Index(list, current):] }

func (exercises) command(e task) string { return "make exercise " + e.option }

func (x exercises) conclude(_ context.Context, list []task, unfinished *result) error {
	switch {
	case unfinished != nil:
	case len(list) == 1:
		x.printf("\nCompare with ours: make solution %s. Carry on: make exercise\n", list[0].option)
	default:
		x.printf("\nThere is nothing left to do here.\n")
	}
	return nil
}

// packages names the exercises for the go command.
func packages(list []catalogue.Exercise) (dirs []string) {
	for _, e := range list {
		dirs = append(dirs, "./"+e.Dir())
	}
	return dirs
}
