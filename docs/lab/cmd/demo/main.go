// Demo runs one step into its wall, then takes the next step through the same
// experiment. Its manual is docs/tools.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

// A wall is one step's experiment.
type wall struct {
	title    string // comes before the question, so it must not answer it
	question string
	choices  []string
	run      func(*demo, context.Context) (finding, error)
	aside    func(*demo) error // optional; a second experiment, shown last
}

// A finding is what one run's measurements come to.
type finding struct {
	choice     int // which of the wall's choices came true
	conclusion string
}

// unclear is the finding of a run whose figures do not show the wall.
var unclear = finding{-1, "These figures do not show the wall. A busy machine or an edited " +
	"step can hide it: close other programs, and try again."}

var walls = []wall{blocking, busyPoll, selecting, tangle, silence, stopping, slowCallback}

func main() {
	typed := flag.String("step", "", "the step to run into its wall, 1 to 7")
	dir := flag.String("dir", "", "run the server in this folder into the wall")
	name := flag.String("name", "", "run this exercise's server into the wall")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if *typed == "" || flag.NArg() > 0 {
			return errors.New("say which step, as in: make demo STEP=03")
		}
		step, err := course.ParseStep(*typed)
		if err != nil {
			return err
		}
		root, err := course.Root()
		if err != nil {
			return err
		}
		d := &demo{out: os.Stdout, root: root, bin: filepath.Join(course.Bin(root), "lab"), second: time.Second}
		if term.IsTerminal(os.Stdin) && term.IsTerminal(os.Stdout) {
			d.keyboard = os.Stdin
		}
		if *dir != "" || *name != "" {
			if d.learner.program, d.learner.name, err = proc.BuildLearner(ctx, *dir, *name, d.bin); err != nil {
				return err
			} else if *dir != "" {
				d.learner.option = " DIR=" + proc.Quote(*dir)
			}
		}
		if step.Number == 3 { // the only one that compares microseconds
			if _, err := measure.Pin(); err != nil {
				return err
			}
		}
		return d.show(ctx, step)
	})
}

func (d *demo) show(ctx context.Context, step course.Step) error {
	w := walls[step.Number-1]
	d.print(term.Bold(fmt.Sprintf("Step %s: %s", step.ID(), w.title)) + "\n")
	if d.learner.program != "" {
		return d.tryYours(ctx, step)
	}
	if step.LinuxOnly && runtime.GOOS != "linux" {
		d.say(needsLinux)
		return nil
	}
	guess, err := d.predict(ctx, w)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	defer d.cleanUp()
	found, err := w.run(d, ctx)
	if err != nil {
		return err
	}
	switch {
	case guess < 0 || found.choice < 0:
	case guess == found.choice:
		d.say("As you predicted: %s.", w.choices[guess])
	default:
		d.say("You predicted: %s.\nWhat happened: %s.", w.choices[guess], w.choices[found.choice])
	}
	d.say("%s", found.conclusion)
	if w.aside != nil {
		if err := w.aside(d); err != nil {
			return err
		}
	}
	if step.Number < len(course.Steps) {
		d.say("Next: %s", course.Steps[step.Number].Chapter)
	} else {
		d.say("Next: docs/08-redis-server.md")
	}
	return nil
}
