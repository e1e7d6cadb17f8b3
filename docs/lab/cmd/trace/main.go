// Trace plays a short scene against a server under strace, tells its system
// calls as a story, and writes a page that replays them.
//
// Manual: docs/traces/README.md
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/story"
	"eventloop/docs/lab/internal/term"
)

// maxTakes bounds the search for a tidy recording on a busy machine.
const maxTakes = 5

func main() {
	term.Main(func(ctx context.Context) error {
		root, err := course.Root()
		if err != nil {
			return err
		}
		return run(ctx, shelf{root}, os.Args[1:], os.Stdout)
	})
}

type options struct {
	dir, name         string
	step, backend     string
	edge              bool
	record, recording bool
}

func run(ctx context.Context, s shelf, args []string, out io.Writer) error {
	var o options
	flags := flag.NewFlagSet("trace", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.step, "step", "", "the `STEP` to trace: 01 to 07, kv or redis")
	flags.StringVar(&o.dir, "dir", "", "trace your own loop, in `FOLDER`")
	flags.StringVar(&o.name, "name", "", "trace your answer to the exercise `NAME`")
	flags.BoolVar(&o.edge, "edge", false, "run step 04 edge-triggered")
	flags.StringVar(&o.backend, "backend", "", "run steps 05 to 07 on the back end `NAME`")
	flags.BoolVar(&o.recording, "recorded", false, "tell the committed recording, and trace nothing")
	flags.BoolVar(&o.record, "record", false, "remake the committed recordings")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		flags.SetOutput(out)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return fmt.Errorf("%w; ARGS=-help lists the flags", err)
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; ARGS=-help lists the flags", flags.Arg(0))
	case o.record && (o.step+o.dir+o.name != "" || o.varied()):
		return errors.New("the recordings are remade all together, and with no flags for the servers")
	case o.record:
		return recordAll(ctx, s, out)
	case o.dir != "" || o.name != "":
		return traceYours(ctx, s, o, out)
	case o.step == "":
		return errors.New("say which step, as in: make trace STEP=04 (01 to 07, kv or redis), or give DIR=myloop")
	}
	return trace(ctx, s, o, out)
}

func (o options) varied() bool { return o.edge || o.backend != "" }

// subject returns the server to trace, with the flags that are meant for it.
func (o options) subject() (scene.Subject, error) {
	subject, err := scene.Find(o.step)
	if err != nil {
		return subject, err
	}
	var extra []string
	if o.edge {
		if subject.Name != "step04" {
			return subject, errors.New("only step 04 takes -edge")
		}
		extra = append(extra, "-edge")
	}
	if o.backend != "" {
		if !slices.Contains([]string{"step05", "step06", "step07", "kv"}, subject.Name) {
			return subject, errors.New("only steps 05 to 07 and kv take -backend")
		}
		extra = append(extra, "-backend", o.backend)
	}
	subject.Args = slices.Concat(subject.Args, extra)
	subject.Title = strings.Join(append([]string{subject.Title}, extra...), " ")
	return subject, nil
}

func trace(ctx context.Context, s shelf, o options, out io.Writer) error {
	subject, err := o.subject()
	if err != nil {
		return err
	}
	obstacle := errors.New("-recorded was given")
	if !o.recording {
		obstacle = subject.Traceable(ctx)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if obstacle != nil && o.varied() {
		return fmt.Errorf("-edge and -backend need a live trace, not a recording: %w", obstacle)
	}

	var recording story.Recording
	source := "Traced just now, on this machine."
	if obstacle != nil {
		source = fmt.Sprintf("A recording made on Linux, because %v.", obstacle)
		recording, err = story.LoadCommitted(s.root, subject.Name)
	} else if recording, err = record(ctx, subject); err != nil {
		err = fmt.Errorf("%w\nAn edited step may not be able to play the scene; ARGS=-recorded tells ours", err)
	}
	if err != nil {
		return err
	}
	if !recording.Tidy() {
		source += " It was busy, so a few calls are out of their usual places."
	}
	tell(out, recording, source)
	if !o.varied() {
		fmt.Fprintf(out, "%s\n\n", report.Wrap("", subject.Point))
	}
	s.offerPage(ctx, out, recording, source)
	return nil
}

func tell(out io.Writer, r story.Recording, source string) {
	text := story.Tell(r).Text(term.Narrower(story.LineWidth))
	fmt.Fprintf(out, "%s\n%s\n\n%s\n", term.Bold(r.Title), term.Dim(source), text)
}

func play(ctx context.Context, subject scene.Subject, dir string) (scene.Take, error) {
	defer term.ClearProgress()
	term.Progress("%s: starting", subject.Name)
	return scene.Play(ctx, subject, dir, func(act int) {
		term.Progress("%s: %d/%d %s", subject.Name, act+1, len(scene.Acts), scene.Acts[act])
	})
}

// record plays the scene until it gets a tidy take, or runs out of tries.
func record(ctx context.Context, subject scene.Subject) (story.Recording, error) {
	r := story.Recording{Name: subject.Name, Title: subject.Title}
	dir, err := os.MkdirTemp("", "trace")
	if err != nil {
		return r, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for range maxTakes {
		take, err := play(ctx, subject, dir)
		if err != nil {
			return r, fmt.Errorf("%s, %w", subject.Name, err)
		}
		if r.Events = story.Distil(take); r.Tidy() {
			break
		}
	}
	return r, nil
}

// recordAll changes no file until every recording has been made.
func recordAll(ctx context.Context, s shelf, out io.Writer) error {
	for _, subject := range scene.Subjects {
		if err := subject.Traceable(ctx); err != nil {
			return fmt.Errorf("cannot record: %w", err)
		}
	}
	files := map[string][]byte{}
	for _, subject := range scene.Subjects {
		r, err := record(ctx, subject)
		if err != nil {
			return err
		} else if !r.Tidy() {
			return fmt.Errorf("the machine is too busy to record %s tidily; try again", subject.Name)
		}
		if files[story.Committed(r.Name)], err = r.Encode(); err != nil {
			return err
		}
	}
	for file, content := range files {
		if err := course.WriteFile(filepath.Join(s.root, file), content); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "Wrote %d recordings in docs/traces.\n", len(files))
	return nil
}
