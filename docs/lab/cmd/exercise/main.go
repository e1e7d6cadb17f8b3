// Exercise checks the exercises, and gives hints and solutions.
// docs/exercises.md is its manual, and its list of what there is.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/term"
)

const usage = "usage: exercise check|list|hint|solution|reset|run|verify|lint " +
	"[-step S] [-name N] [-level L] [-watch 1] [-portbase P] [-- program flags]"

// A tool works on the course at root, and talks to out.
type tool struct {
	root string
	out  io.Writer
}

func main() {
	term.Main(func(ctx context.Context) error {
		root, err := course.Root()
		if err != nil {
			return err
		}
		return tool{root, os.Stdout}.run(ctx, os.Args[1:])
	})
}

func (t tool) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	command := args[0]
	flags := flag.NewFlagSet(command, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	step := flags.String("step", "", "")
	name := flags.String("name", "", "")
	level := flags.String("level", "1", "")
	watch := flags.String("watch", "0", "")
	portBase := flags.Int("portbase", 7100, "")
	if err := flags.Parse(args[1:]); err != nil {
		return fmt.Errorf("%w\n%s", err, usage)
	}
	all, err := load(t.root)
	if err != nil {
		return err
	}
	// STEP is where check starts, but all that list and verify look at.
	chosen, err := choose(all, *name, *step, command == "check")
	if err != nil {
		return err
	}

	switch command {
	case "check":
		return t.checkCommand(ctx, chosen, *watch)
	case "list":
		return t.list(ctx, chosen)
	case "lint":
		return t.lint(ctx, chosen)
	case "verify":
		return t.verify(ctx, all, chosen)
	}
	one, known := map[string]func(exercise) error{
		"hint":     func(e exercise) error { return t.hint(e, *level) },
		"solution": t.solution,
		"reset":    t.reset,
		"run":      func(e exercise) error { return t.serve(ctx, e, *portBase, flags.Args()) },
	}[command]
	if !known {
		return errors.New(usage)
	} else if *name == "" {
		return fmt.Errorf("say which, as in: make %s NAME=%s (make exercises lists them)", command, chosen[0].name)
	}
	return one(chosen[0])
}

func (t tool) checkCommand(ctx context.Context, chosen []exercise, watch string) error {
	switch answer := strings.ToLower(strings.TrimSpace(watch)); {
	case slices.Contains([]string{"1", "y", "yes", "on", "true"}, answer):
		return t.watch(ctx, chosen)
	case !slices.Contains([]string{"0", "n", "no", "off", "false"}, answer):
		return fmt.Errorf("WATCH is 1 or 0, not %q", watch)
	}
	left, err := t.check(ctx, chosen, "")
	if err == nil && len(left) > 0 {
		return term.ErrReported
	}
	return err
}

func (t tool) printf(format string, args ...any) {
	term.ClearProgress()
	fmt.Fprintf(t.out, format, args...)
}
