package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/stages"
	"eventloop/docs/lab/internal/verdict"
)

// verifyStages proves that our answer to each stage, or to the one typed,
// passes that stage and all before it, and fails the next.
func (t tool) verifyStages(ctx context.Context, typed string) error {
	scratch, err := os.MkdirTemp("", "answers")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	l := t.loop(filepath.Join(scratch, defaultDir), "")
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
	if l.checks, err = t.buildChecks(ctx); err != nil {
		return err
	}
	var problems []error
	for n := first; n <= last && ctx.Err() == nil; n++ {
		problems = append(problems, l.verifyStage(ctx, all, n))
	}
	return errors.Join(append(problems, ctx.Err())...)
}

func (l loop) verifyStage(ctx context.Context, all []task, n int) error {
	files, err := l.stageFiles(n)
	if err != nil {
		return err
	}
	problems := []error{l.try(ctx, fmt.Sprint("the answer to stage ", n), files, all[:min(n+1, len(all))], n)}
	if n == 0 {
		return problems[0]
	}
	wrong, err := l.wrongStages(n, files)
	problems = append(problems, err, all[n-1].verifyPages())
	for _, answer := range wrong {
		problems = append(problems, l.try(ctx, "an answer that "+answer.Mistake, answer.Files, all[n-1:n], 0))
	}
	return errors.Join(problems...)
}

// try expects a program to pass so many of the stages, and fail the rest.
func (l loop) try(ctx context.Context, what string, files map[string]string, list []task, passing int) error {
	module, err := l.module(defaultDir)
	if err := errors.Join(err, os.RemoveAll(l.dir), writeFiles(l.dir, module), writeFiles(l.dir, files)); err != nil {
		return err
	}
	var problems []error
	i := 0
	for r, err := range test(ctx, l, list) {
		if err != nil {
			return err
		}
		want := verdict.Passes
		if i++; i > passing {
			want = verdict.Fails
		}
		// The earlier stages are shown only if something is wrong with them.
		if i >= passing || r.Status != verdict.Passes {
			problems = append(problems, l.judge(r, what, want))
		}
	}
	return errors.Join(problems...)
}

func (t tool) wrongStages(n int, files map[string]string) ([]catalogue.WrongAnswer, error) {
	list, err := stages.List(t.root)
	if err != nil {
		return nil, err
	}
	wrong, err := catalogue.WrongAnswers(filepath.Join(t.root, list[n-1].Wrong), files)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return wrong, err
}
