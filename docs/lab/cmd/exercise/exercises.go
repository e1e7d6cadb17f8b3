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
	"eventloop/docs/lab/internal/proc"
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
		err := x.goTest(ctx, r, scratch, system, "")
		if r.Status == verdict.Broken {
			advise(e, r)
		} else if _, noScenes := e.Read(sceneFile); err == nil && noScenes == nil && r.Finished() && !r.onModel {
			err = x.playScenes(ctx, r, scratch)
		}
		return r, err
	}, nil
}

// goTest adds to r the checks whose names match a pattern.
func (x exercises) goTest(ctx context.Context, r *result, scratch, system, pattern string) error {
	replace, err := proc.Package{Root: x.root, Dir: r.work, Files: x.answers, System: system}.OverlayFlag(scratch)
	if refused, ok := errors.AsType[proc.Refusal](err); ok {
		r.Status, r.Output = verdict.Broken, strings.Split(refused.Error(), "\n")
		return nil
	} else if err != nil {
		return err
	}
	// Go's cache would keep a lucky pass, or a skip whose cause has gone.
	cmd := exec.Command("go", "test", "-json", "-tags=exercise", "-vet=off", "-count=1", "-timeout=2m", "-failfast",
		"-run="+pattern, replace, r.checks)
	cmd.Dir, r.Status = x.root, ""
	return r.follow(ctx, cmd, scratch)
}

// sceneFile holds the checks that are built only for the model kernel.
const sceneFile = "scene_test.go"

// playScenes follows the checks on the real kernel. An answer that has passed
// those is not to blame if it uses something that the model lacks.
func (x exercises) playScenes(ctx context.Context, r *result, scratch string) error {
	before := r.Status
	err := x.goTest(ctx, r, scratch, "linux", "^TestScenes$")
	if r.Status == verdict.Broken {
		r.Facts = append(r.Facts, verdict.Fact{Name: "scenes", Status: verdict.Skipped})
		r.Reasons = slices.Concat(r.Reasons, []string{"the scenes need the model kernel, which cannot run this answer:"}, r.Output)
		r.Status, r.Output = before, nil
	}
	return err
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

func (x exercises) command(e task) string { return x.make("exercise") + " " + e.option }

func (x exercises) conclude(_ context.Context, list []task, unfinished *result) error {
	switch {
	case unfinished != nil:
	case len(list) == 1:
		x.printf("\nCompare with ours: make solution %s. Carry on: %s\n", list[0].option, x.make("exercise"))
	default:
		x.printf("\nThere is nothing left to do here.\n")
	}
	return nil
}
