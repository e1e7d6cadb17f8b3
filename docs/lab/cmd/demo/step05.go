package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
)

var silence = wall{
	title:    "a silent client",
	question: "A client sends one line, then falls silent without closing. What does the server do about it?",
	choices:  []string{"it closes the connection after a while", "it keeps checking on it", "nothing: it sleeps"},
	run:      (*demo).silence,
}

func (d *demo) silence(ctx context.Context) (finding, error) {
	asleep, timed, err := d.vigils(ctx, 6, "-idle", d.second.String())
	if err != nil || asleep.closed || asleep.cpu > asleep.after/50 || !timed.closed {
		return unclear, err
	}
	return finding{2, fmt.Sprintf("Step 05 waits with no timeout, and silence is not an event, so no "+
		"callback ran: that client could keep its descriptor for ever. Step 06 lets the nearest timer "+
		"limit the wait, and woke by itself to hang up after %s.", report.Duration(timed.after))}, nil
}

type vigil struct {
	closed     bool
	after, cpu time.Duration
}

// vigils waits for step 05 to hang up, and then for step n.
func (d *demo) vigils(ctx context.Context, n int, args ...string) (first, second vigil, err error) {
	span := 4 * d.second
	d.say("A client sends one line and falls silent. We give the server %v to hang up.\n", span)
	if first, err = d.fallSilent(ctx, span, 5); err == nil {
		second, err = d.fallSilent(ctx, span, n, args...)
	}
	return first, second, err
}

func (d *demo) fallSilent(ctx context.Context, span time.Duration, n int, args ...string) (vigil, error) {
	var v vigil
	s, err := d.step(ctx, n, args...)
	if err != nil {
		return v, err
	}
	start := time.Now() // before the last line, which is where the server counts from
	if _, err := s.RoundTrips(ctx, 0); err != nil {
		return v, err
	}
	v.cpu, err = measure.CPU(s.PID, func() error {
		if err := s.Clients[0].SetDeadline(start.Add(span)); err != nil {
			return err
		}
		_, err := s.Clients[0].Read(make([]byte, 1))
		v.after, v.closed = time.Since(start), errors.Is(err, io.EOF)
		if v.closed || errors.Is(err, os.ErrDeadlineExceeded) {
			return ctx.Err()
		}
		return err
	})
	if err != nil {
		return v, err
	}
	state := "still open"
	if v.closed {
		state = "closed"
	}
	d.result(fmt.Sprintf("%-16s", d.name(n)+" "+strings.Join(args, " ")), "%s after %s; server CPU used: %s",
		state, report.Duration(v.after), report.Duration(v.cpu))
	return v, nil
}
