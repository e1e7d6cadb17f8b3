//go:build exercise

package main

import (
	"fmt"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/step06-time-events/timeevent"
)

// callCost is how long a poll takes on the pretend clock, besides its sleep.
const callCost = 2 * time.Microsecond

// wait turns a loop until its only timer fires.
func wait(t *testing.T, after time.Duration) (turns int, late time.Duration) {
	t.Helper()
	var clock time.Duration
	l := &loop{timers: timeevent.New(), now: func() time.Duration { return clock }}
	l.poll = func(milliseconds int) error {
		if milliseconds < 0 {
			check.Fail(t, "a poll that ends, since a timer is pending", "poll was told to sleep for ever")
		}
		clock += time.Duration(milliseconds)*time.Millisecond + callCost
		return nil
	}
	l.timers.Add(0, timeevent.Event{After: after, Fire: func() {}})
	for fired := 0; fired == 0; turns++ {
		var err error
		fired, err = l.turn()
		check.NoError(t, "turn succeeds", err)
	}
	return turns, clock - after
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/06-time-events.md#the-last-millisecond"
	delays := []time.Duration{10500 * time.Microsecond, 10100 * time.Microsecond, 10 * time.Millisecond, 1, 0}
	check.That(t, "a timer is never early, and under a millisecond late", func(t *testing.T) {
		t.Helper()
		for _, after := range delays {
			if _, late := wait(t, after); late < 0 || late >= time.Millisecond+callCost {
				check.Fail(t, fmt.Sprintf("a %v timer fires within a millisecond", after), "it fired at %v", after+late)
			}
		}
	})
	check.That(t, "one firing takes one turn", func(t *testing.T) {
		t.Helper()
		for _, after := range delays {
			turns, _ := wait(t, after)
			check.Equal(t, fmt.Sprintf("turns until a %v timer fires", after), turns, 1)
		}
	})
	check.That(t, "with no timers the loop sleeps for ever", func(t *testing.T) {
		t.Helper()
		asked := 0
		l := &loop{timers: timeevent.New(), now: timeevent.Now}
		l.poll = func(milliseconds int) error { asked = milliseconds; return nil }
		_, err := l.turn()
		check.NoError(t, "turn succeeds", err)
		check.Equal(t, "poll's timeout", asked, -1)
	})
}
