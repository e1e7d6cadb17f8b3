package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/story"
	"eventloop/docs/lab/internal/strace"
	"eventloop/docs/lab/internal/term"
)

// traceYours tells the story of the learner's own code. If the server fails in
// the scene, the calls up to then are the most use, so it tells those.
func traceYours(ctx context.Context, s shelf, o options, out io.Writer) error {
	if o.step != "" || o.varied() || o.recording {
		return errors.New("to trace your own code, give DIR or NAME, and nothing else")
	}
	if err := strace.Usable(ctx); err != nil {
		return fmt.Errorf("your own code needs a live trace, and %w", err)
	}
	dir, err := os.MkdirTemp("", "trace")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	term.Progress("building your server")
	program, label, err := proc.BuildLearner(ctx, o.dir, o.name, filepath.Join(course.Bin(s.root), "lab"))
	if err != nil {
		return err
	}
	exercise := ""
	if o.name != "" {
		exercise = label
	}
	if exercise == "chat-server" {
		return errors.New("chat-server does not answer the client that speaks, so it cannot play the scene")
	}
	subject := scene.Yours("Your server: "+label, program, exercise == "new-command")
	take, failure := play(ctx, subject, dir)
	if len(take.Calls) == 0 || ctx.Err() != nil {
		return failure
	}
	recording := story.Recording{Name: subject.Name, Title: subject.Title, Events: story.Distil(take)}
	const origin = "Traced just now, on this machine."
	tell(out, recording, origin)
	if failure == nil {
		s.offerPage(ctx, out, recording, origin)
	}
	return failure
}
