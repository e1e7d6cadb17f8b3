package main

import (
	"cmp"
	"context"
	"fmt"
	"syscall"
	"time"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
)

var stopping = wall{
	title: "a stop flag",
	question: "To stop the loop cleanly, we have it check a flag at every turn. " +
		"Another goroutine sets the flag while the server is idle. When does the loop stop?",
	choices: []string{"at once", "when its next timer happens to wake it", "never"},
	run:     (*demo).stopping,
}

// stopFlag is set by closing standard input. A signal would spoil the
// experiment, by interrupting the wait if it landed on the loop's thread.
var stopFlag = patch{
	eachTurn: "if stop.Load() { return nil }",
	file: `
import ("io"; "os"; "sync/atomic")

var stop atomic.Bool

func init() {
	go func() {
		io.Copy(io.Discard, os.Stdin)
		stop.Store(true)
	}()
}`,
}

func (d *demo) stopping(ctx context.Context) (finding, error) {
	d.say("We press Ctrl-C on an idle server.\n")
	_, killed, err := d.interrupt(ctx, 6)
	if err != nil {
		return unclear, err
	}
	woken, alsoKilled, err := d.interrupt(ctx, 7, "-echo")
	if err != nil {
		return unclear, err
	}

	d.say("So in a copy of step 06 we begin each turn with\n\n  + %s\n\n"+
		"and set the flag from another goroutine. Its status timer fires every second.\n", stopFlag.eachTurn)
	var longest time.Duration
	for _, into := range []time.Duration{200 * time.Millisecond, 700 * time.Millisecond} {
		s, stdin, err := d.patched(ctx, 6, stopFlag)
		if err != nil {
			return unclear, err
		}
		if err := measure.Sleep(ctx, into); err != nil {
			return unclear, err
		}
		took, err := s.await(func() { stdin.Close() })
		if err != nil || ctx.Err() != nil {
			return unclear, cmp.Or(err, ctx.Err())
		}
		d.result("step 06", "flag set %v into the wait; stops %s later", into, report.Duration(took))
		longest = max(longest, took)
	}
	if !killed || alsoKilled || longest < 2*woken {
		return unclear, nil
	}
	return finding{1, fmt.Sprintf("Setting a flag does not wake a sleeping loop, so the "+
		"flag went unseen for up to %s. Step 07 also watches a pipe. Its Stop writes a byte there, "+
		"and the server was gone in %s.", report.Duration(longest), report.Duration(woken))}, nil
}

// interrupt reports how long step n takes to end, and whether the signal
// ended it before main could return.
func (d *demo) interrupt(ctx context.Context, n int, args ...string) (time.Duration, bool, error) {
	s, err := d.step(ctx, n, args...)
	if err != nil {
		return 0, false, err
	}
	if err := measure.Sleep(ctx, d.second/5); err != nil {
		return 0, false, err
	}
	took, err := s.await(func() { s.Signal(syscall.SIGINT) })
	if err != nil {
		return 0, false, err
	}
	name, ending := d.name(n), s.Wait()
	if ending != nil {
		d.result(name, "dies where it stands (%v); no clean-up runs", ending)
	} else {
		d.result(name, "leaves its loop and exits with status 0, in %s", report.Duration(took))
	}
	return took, ending != nil, nil
}
