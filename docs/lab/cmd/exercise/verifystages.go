package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/stages"
	"eventloop/docs/lab/internal/verdict"
)

// A trial is a program that should pass so many of a list of stages, and fail the rest.
type trial struct {
	what    string
	files   map[string]string
	list    []task
	passing int
}

// verifyStages proves that our answer to each stage, or to the one typed,
// passes that stage and all before it and fails the next, and that the known
// wrong answers fail.
func (t tool) verifyStages(ctx context.Context, typed string) error {
	l := t.loop("", "")
	all, err := l.stages()
	if err != nil {
		return err
	}
	first, last := 0, len(all)
	if typed != "" {
		if first, err = parseStage(typed, 0, len(all)); err != nil {
			return err
		}
		last = first
	}
	right, wrong, err := t.trials(all, first, last)
	if err != nil {
		return err
	}
	if l.checks, err = t.buildChecks(ctx); err != nil {
		return err
	}
	// A right answer takes its stages side by side already.
	return errors.Join(l.tryAll(ctx, right, 2), l.tryAll(ctx, wrong, sideBySide))
}

func (t tool) trials(all []task, first, last int) (right, wrong []trial, _ error) {
	list, err := stages.List(t.root)
	problems := []error{err}
	for n := first; n <= last && err == nil; n++ {
		files, err := t.stageFiles(n)
		if err != nil {
			return nil, nil, err
		}
		right = append(right, trial{fmt.Sprint("the answer to stage ", n), files, all[:min(n+1, len(all))], n})
		if n == 0 {
			continue
		}
		answers, err := catalogue.WrongAnswers(filepath.Join(t.root, list[n-1].Wrong), files)
		if !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err)
		}
		problems = append(problems, all[n-1].verifyPages())
		for _, answer := range answers {
			wrong = append(wrong, trial{"an answer that " + answer.Mistake, answer.Files, all[n-1 : n], 0})
		}
	}
	return right, wrong, errors.Join(problems...)
}

func (l loop) tryAll(ctx context.Context, trials []trial, atOnce int) error {
	var group errgroup.Group
	group.SetLimit(atOnce)
	problems := make([]error, len(trials))
	for i, each := range trials {
		group.Go(func() error {
			problems[i] = l.try(ctx, each)
			return nil
		})
	}
	return errors.Join(group.Wait(), errors.Join(problems...))
}

func (l loop) try(ctx context.Context, each trial) (err error) {
	if l.dir, err = os.MkdirTemp("", defaultDir); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(l.dir) }()
	module, err := l.source().Module()
	if err := errors.Join(err, writeFiles(l.dir, module), writeFiles(l.dir, each.files)); err != nil {
		return err
	}
	var problems []error
	i := 0
	for r, err := range test(ctx, l, each.list) {
		if err != nil {
			return err
		}
		want := verdict.Passes
		if i++; i > each.passing {
			want = verdict.Fails
		}
		// The earlier stages are shown only if something is wrong with them.
		if i >= each.passing || r.Status != verdict.Passes {
			problems = append(problems, l.judge(r, each.what, want))
		}
	}
	return errors.Join(problems...)
}
