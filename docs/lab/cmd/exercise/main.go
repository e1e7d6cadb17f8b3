// Exercise checks the exercises and the stages of the learner's own loop, gives
// hints and solutions, and marks hand-ins. Its manuals are docs/exercises.md,
// docs/stages/README.md and docs/grading.md; the first two are its lists of what there is.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/term"
)

const usage = `usage: exercise check|list|hint|solution|reset|run|verify|lint [-step S] [-name N]
       exercise new|stage|stages|hint|solution|catchup|run|verify|grade [-stage S] [-dir D] [-cmd C]
with, where they apply: [-level L] [-watch 1] [-kernel model] [-portbase P] [-- more flags]`

// A tool works on the course at root, and talks to out.
type tool struct {
	root     string
	out      io.Writer
	portBase int
	model    bool // KERNEL=model
}

// options are as the learner typed them.
type options struct {
	step, name, stage, dir, cmd, level, watch string
	rest                                      []string
}

func main() {
	term.Main(func(ctx context.Context) error {
		root, err := course.Root()
		if err != nil {
			return err
		}
		return tool{root: root, out: os.Stdout}.run(ctx, os.Args[1:])
	})
}

func (t tool) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	var o options
	command := args[0]
	flags := flag.NewFlagSet(command, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.step, "step", "", "")
	flags.StringVar(&o.name, "name", "", "")
	flags.StringVar(&o.stage, "stage", "", "")
	flags.StringVar(&o.dir, "dir", "", "")
	flags.StringVar(&o.cmd, "cmd", "", "")
	flags.StringVar(&o.level, "level", "1", "")
	flags.StringVar(&o.watch, "watch", "0", "")
	kernel := flags.String("kernel", os.Getenv("EVENTLOOP_KERNEL"), "")
	base, _ := strconv.Atoi(os.Getenv("PORTBASE")) // make has checked it
	flags.IntVar(&t.portBase, "portbase", cmp.Or(base, 7100), "")
	if err := flags.Parse(args[1:]); err != nil {
		return fmt.Errorf("%w\n%s", err, usage)
	}
	o.rest = flags.Args()
	var err error
	if t.model, err = parseKernel(*kernel); err != nil {
		return err
	} else if t.model && o.cmd != "" {
		return errors.New("the model kernel is built into a Go program, so it cannot go with CMD=")
	}

	ownLoop := o.stage+o.dir+o.cmd != ""
	switch {
	case ownLoop && o.name+o.step != "":
		return errors.New("NAME and STEP are for exercises, and STAGE and DIR are for your own loop; give one kind")
	case ownLoop, slices.Contains([]string{"new", "stage", "stages", "catchup", "grade"}, command):
		return t.runLoop(ctx, command, o)
	case command == "verify" && o.name+o.step == "":
		return errors.Join(t.runExercises(ctx, command, o), t.runLoop(ctx, command, o))
	}
	return t.runExercises(ctx, command, o)
}

func (t tool) runExercises(ctx context.Context, command string, o options) error {
	all, err := catalogue.Load(t.root)
	if err != nil {
		return err
	}
	// STEP is where check starts, but all that list and verify look at.
	chosen, err := catalogue.Choose(all, o.name, o.step, command == "check")
	if err != nil {
		return err
	}
	switch named := o.name != ""; {
	case command == "check":
		return t.checkCommand(ctx, exercises{tool: t, all: all}, tasks(chosen), o.watch)
	case command == "list":
		return t.list(ctx, exercises{tool: t, all: all}, tasks(chosen), len(chosen))
	case command == "lint":
		return t.lint(ctx, chosen)
	case command == "verify":
		return t.verify(ctx, all, chosen)
	case command == "hint" && named:
		return t.hint(taskOf(chosen[0]), o.level)
	case command == "solution" && named:
		return t.exerciseSolution(chosen[0])
	case command == "reset" && named:
		return t.reset(chosen[0])
	case command == "run" && named:
		return become(t.commandLine(ctx, chosen[0], o.rest))
	case command == "hint", command == "solution":
		return fmt.Errorf("say which, as in: make %s STAGE=1, or make %[1]s NAME=%s", command, chosen[0].Name)
	case command == "reset", command == "run":
		return fmt.Errorf("say which, as in: make %s NAME=%s (make exercises lists them)", command, chosen[0].Name)
	}
	return errors.New(usage)
}

func (t tool) runLoop(ctx context.Context, command string, o options) error {
	l := t.loop(o.dir, o.cmd)
	switch command {
	case "new":
		return l.newCommand(ctx)
	case "catchup":
		return l.catchup(ctx, o.stage)
	case "run":
		return become(l.commandLine(ctx, o.rest))
	case "verify":
		return t.verifyStages(ctx, o.stage)
	case "grade":
		return t.grade(ctx, o)
	}
	list, err := l.upTo(o.stage)
	if err != nil {
		return err
	}
	switch command {
	case "hint", "solution":
		if o.stage == "" {
			return fmt.Errorf("say which, as in: make %s STAGE=1", command)
		} else if command == "hint" {
			return t.hint(list[len(list)-1], o.level)
		}
		return t.stageSolution(list[len(list)-1], len(list))
	case "stage", "stages":
		if err := l.present(); err != nil && command == "stage" {
			return err
		} else if err != nil {
			for _, stage := range list {
				t.printf("  %s\n", stage.row)
			}
			t.printf("\nNothing was checked: %v\n", err)
			return nil
		}
		term.Progress("building the checks")
		if l.checks, err = t.buildChecks(ctx); err != nil {
			return err
		} else if command == "stages" {
			return t.list(ctx, l, list, 2) // the later ones build on these, and would only fail slowly
		}
		return t.checkCommand(ctx, l, list, o.watch)
	}
	return errors.New(usage)
}

// become turns this process into the learner's program, so that Ctrl-C and the
// exit code are that program's own.
func become(command []string, err error) error {
	if err != nil {
		return err
	}
	return term.Exec(command)
}

// make starts a command for the learner to type. It repeats KERNEL=model, without
// which a Mac would build kqueue.go and not epoll.go.
func (t tool) make(target string) string {
	if t.model {
		return "make " + target + " KERNEL=model"
	}
	return "make " + target
}

func (t tool) printf(format string, args ...any) {
	term.ClearProgress()
	fmt.Fprintf(t.out, format, args...)
}
