package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/term"
)

const (
	// patience is for replies that ought to come at once.
	patience   = 10 * time.Second
	timeLimit  = 2 * time.Minute // for one experiment
	needsLinux = "Step 04 is left out: this experiment needs Linux. To see its wall, read docs/04-epoll.md#the-wall."
)

// A demo is one run: where it prints, and what it has started.
type demo struct {
	out       io.Writer
	keyboard  io.Reader // nil unless someone is there to ask
	root, bin string
	second    time.Duration // the unit of watching and waiting, which tests shorten
	undo      []func()
	learner   struct{ program, name, option string } // empty without DIR= or NAME=
}

func (d *demo) print(text string) {
	term.ClearProgress()
	fmt.Fprint(d.out, text)
}

// say prints a paragraph.
func (d *demo) say(format string, args ...any) {
	d.print("\n" + report.Wrap("", fmt.Sprintf(format, args...)) + "\n")
	term.Progress("measuring...")
}

// result prints what one server did.
func (d *demo) result(server, format string, args ...any) {
	d.print(fmt.Sprintf("  %s  %s\n", term.Cyan(server), fmt.Sprintf(format, args...)))
	term.Progress("measuring...")
}

func (d *demo) table(t report.Table) { d.print("\n" + t.Text("  ")) }

// predict returns the choice that the reader expects, or -1 for none.
func (d *demo) predict(ctx context.Context, w wall) (int, error) {
	if d.keyboard == nil {
		return -1, nil
	}
	d.say("%s", w.question)
	var letters []string
	for i, choice := range w.choices {
		letters = append(letters, string(rune('a'+i)))
		d.print(fmt.Sprintf("  %s) %s\n", letters[i], choice))
	}
	lines := bufio.NewScanner(d.keyboard)
	for {
		d.print(fmt.Sprintf("Your prediction (%s, or Enter to skip): ", strings.Join(letters, ", ")))
		scanned := make(chan bool, 1)
		go func() { scanned <- lines.Scan() }()
		select {
		case <-ctx.Done():
			d.print("\n")
			return -1, ctx.Err()
		case <-scanned:
		}
		typed := strings.ToLower(strings.Trim(lines.Text(), " \t()."))
		if guess := slices.Index(letters, typed); guess >= 0 || typed == "" {
			return guess, nil
		}
	}
}

// A subject is a running server, and its clients.
type subject struct {
	*proc.Server
	*measure.Crowd
}

// yours stands for the learner's server wherever a step's number is wanted.
const yours = 0

// name is padded, so that a step's results and the learner's line up.
func (d *demo) name(n int) string {
	step := fmt.Sprintf("step %02d", n)
	if n == yours {
		return fmt.Sprintf("%-*s", len(step), d.learner.name)
	}
	return fmt.Sprintf("%-*s", len(d.learner.name), step)
}

// step starts step n with one client, which has been answered.
func (d *demo) step(ctx context.Context, n int, args ...string) (subject, error) {
	if n == yours {
		return d.start(ctx, d.learner.program, args...)
	}
	program, err := proc.BuildStep(ctx, course.Steps[n-1], d.bin)
	if err != nil {
		return subject{}, err
	}
	return d.start(ctx, program, args...)
}

func (d *demo) start(ctx context.Context, program string, args ...string) (subject, error) {
	d.cleanUp() // one at a time, or a server that spins would slow the next
	server, err := proc.Start(ctx, program, proc.Options{Args: args})
	if err != nil {
		return subject{}, err
	}
	return d.adopt(ctx, server)
}

func (d *demo) adopt(ctx context.Context, server *proc.Server) (subject, error) {
	crowd := &measure.Crowd{Addr: server.Addr, Greeting: measure.Echo, Patience: patience}
	d.undo = append(d.undo, server.Stop, crowd.Close)
	return subject{server, crowd}, crowd.Grow(ctx, 1)
}

func (d *demo) cleanUp() {
	for _, undo := range d.undo {
		undo()
	}
	d.undo = nil
}

// room returns want, or as many clients as the descriptor limit allows.
func (d *demo) room(want int) (int, error) {
	room, err := measure.Room(want, 20)
	if err == nil && room < want {
		d.say("ulimit -n leaves room for only %s clients; %s would show more.",
			report.Count(room), report.Count(want))
	}
	return room, err
}

// await returns how long s takes to end, after ask has told it to.
func (s subject) await(ask func()) (time.Duration, error) {
	start := time.Now()
	ask()
	select {
	case <-s.Done():
		return time.Since(start), nil
	case <-time.After(patience):
		return 0, fmt.Errorf("the server was still running %v after it was told to stop", patience)
	}
}
