package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"strings"
	"sync"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/verdict"
)

// sideBySide suits checks that spend most of their time waiting.
const sideBySide = 6

type result struct {
	task
	verdict.Result
	onModel bool
	// unbuilt is set when the whole loop does not compile, which says nothing of this stage.
	unbuilt bool
}

func (r *result) state() string {
	if r.onModel {
		return r.Summary() + " (on the model kernel)"
	}
	return r.Summary()
}

// A checker runs the checks of one task. Several may be at work at once.
type checker func(context.Context, task) (*result, error)

// test yields the results in order. When the caller stops, so does every
// process that it started. Each task has a process, so a hang costs only that task.
func test(ctx context.Context, on track, list []task) iter.Seq2[*result, error] {
	return func(yield func(*result, error) bool) {
		if err := stream(ctx, on, list, func(r *result) bool { return yield(r, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func stream(ctx context.Context, on track, list []task, yield func(*result) bool) error {
	// A go command that is stopped does not tidy up after itself.
	scratch, err := os.MkdirTemp("", "checks")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	check, err := on.prepare(ctx, scratch)
	if err != nil {
		return err
	}
	// The first runs alone. It is the one that the learner is waiting for, and
	// it compiles what the others share.
	if r, err := check(ctx, list[0]); err != nil || !yield(r) {
		return err
	}
	list = list[1:]

	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	type outcome struct {
		*result
		err error
	}
	queue, outcomes := make(chan int, len(list)), make([]chan outcome, len(list))
	for i := range list {
		queue <- i
		outcomes[i] = make(chan outcome, 1)
	}
	close(queue)
	for range sideBySide {
		running.Go(func() {
			for i := range queue {
				r, err := check(ctx, list[i])
				outcomes[i] <- outcome{r, err}
			}
		})
	}
	for _, next := range outcomes {
		if o := <-next; o.err != nil || !yield(o.result) {
			return o.err
		}
	}
	return nil
}

// follow runs a command that prints the events of go test -json, and records them.
func (r *result) follow(ctx context.Context, cmd *exec.Cmd, scratch string) error {
	reader, writer := io.Pipe()
	cmd.Stdout, cmd.Env = writer, append(cmd.Environ(), "GOTMPDIR="+scratch, "TMPDIR="+scratch)
	if r.onModel {
		cmd.Env = append(cmd.Env, modelEnv)
	}
	p, err := proc.Spawn(ctx, cmd)
	if err != nil {
		return err
	}
	defer p.Stop()
	defer reader.Close()
	go func() { writer.CloseWithError(p.Wait()) }()

	var complaints []string
	for events := json.NewDecoder(reader); r.Status == ""; {
		var e verdict.Event
		if err := events.Decode(&e); ctx.Err() != nil {
			return ctx.Err() // a check that we stopped has not failed
		} else if err != nil && len(r.Facts) > 0 {
			r.CutShort()
			break
		} else if err != nil {
			return fmt.Errorf("go test: %w\n%s", err, p.Output())
		}
		if e.Action != "build-output" {
			r.Record(e, complaints)
		} else if !strings.HasPrefix(e.Output, "# ") {
			complaints = append(complaints, strings.TrimRight(e.Output, "\n"))
		}
	}
	return nil
}
