package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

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
		name: e.Name, option: "NAME=" + e.Name, checks: "./" + e.Dir(),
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

func (x exercises) prepare(_ context.Context, scratch string) (checker, error) {
	return func(ctx context.Context, each task) (*result, error) {
		e := x.all[slices.IndexFunc(x.all, func(e catalogue.Exercise) bool { return e.Name == each.name })]
		system := x.modelFor(e)
		r := &result{task: each, onModel: system != ""}
		replace, err := x.overlayFlag(scratch, each.work, x.answers, system)
		if refused, ok := errors.AsType[refusal](err); ok {
			r.Status, r.Output = verdict.Broken, strings.Split(refused.Error(), "\n")
			return r, nil
		} else if err != nil {
			return nil, err
		}
		// Go's cache would keep a lucky pass, or a skip whose cause has gone.
		cmd := exec.Command("go", "test", "-json", "-tags=exercise", "-vet=off", "-count=1", "-timeout=2m", replace, each.checks)
		cmd.Dir = x.root
		err = r.follow(ctx, cmd, scratch)
		if r.Status == verdict.Broken {
			advise(e, r)
		}
		return r, err
	}, nil
}

var switchedOff = regexp.MustCompile(`(?m)^//go:build (.* )?solution\b`)

// advise explains the two failures that the compiler's complaints would only hide.
func advise(e catalogue.Exercise, r *result) {
	answer, _ := e.Read(catalogue.AnswerFile) // this is only advice, so do without
	if err := e.Missing(); err != nil {
		r.Status, r.Output = verdict.Missing, []string{err.Error()}
	} else if line := switchedOff.FindString(answer); line != "" {
		r.Output = []string{fmt.Sprintf("delete this line of %s, which switches the file off: %s", catalogue.AnswerFile, line)}
	}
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
