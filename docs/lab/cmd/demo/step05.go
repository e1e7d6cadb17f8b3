package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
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
	span := 4 * d.second
	d.say("A client sends one line and falls silent. We give the server %v to hang up.\n", span)
	asleep, err := d.fallSilent(ctx, span, "step 05", 5)
	if err != nil {
		return unclear, err
	}
	timed, err := d.fallSilent(ctx, span, "step 06 -idle "+d.second.String(), 6, "-idle", d.second.String())
	if err != nil || asleep.closed || asleep.cpu > span/50 || !timed.closed {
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

func (d *demo) fallSilent(ctx context.Context, span time.Duration, name string, n int, args ...string) (vigil, error) {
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
	d.result(fmt.Sprintf("%-16s", name), "%s after %s; server CPU used: %s",
		state, report.Duration(v.after), report.Duration(v.cpu))
	return v, nil
}
