package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/verdict"
)

type result struct {
	task
	verdict.Result
	// unbuilt is set when the whole loop does not compile, which says nothing of this stage.
	unbuilt bool
}

// follow runs a command that prints events, and yields the results in order,
// as they come. A package's name must end in its task's checks.
func follow(ctx context.Context, cmd *exec.Cmd, list []task, yield func(*result) bool) error {
	var waiting []*result
	for _, each := range list {
		waiting = append(waiting, &result{task: each})
	}
	reader, writer := io.Pipe()
	cmd.Stdout = writer
	p, err := proc.Spawn(ctx, cmd)
	if err != nil {
		return err
	}
	defer p.Stop()
	defer reader.Close()
	go func() { writer.CloseWithError(p.Wait()) }()

	builds := map[string][]string{} // the compiler's complaints, by package
	for events := json.NewDecoder(reader); len(waiting) > 0; {
		var e verdict.Event
		if err := events.Decode(&e); ctx.Err() != nil {
			return ctx.Err() // a check that we stopped has not failed
		} else if err != nil {
			return fmt.Errorf("go test: %w\n%s", err, p.Output())
		}
		if e.Action == "build-output" && !strings.HasPrefix(e.Output, "# ") {
			builds[e.ImportPath] = append(builds[e.ImportPath], strings.TrimRight(e.Output, "\n"))
		}
		if i := slices.IndexFunc(waiting, func(r *result) bool { return strings.HasSuffix(e.Package, r.checks) }); i >= 0 {
			waiting[i].Record(e, builds[e.FailedBuild])
		}
		for ; len(waiting) > 0 && waiting[0].Status != ""; waiting = waiting[1:] {
			if !yield(waiting[0]) {
				return nil
			}
		}
	}
	return nil
}
