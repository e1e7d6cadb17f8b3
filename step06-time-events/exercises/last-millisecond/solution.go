//go:build solution

package main

import (
	"time"

	"eventloop/step06-time-events/timeevent"
)

// maxSleep fits in poll's timeout, which has 32 bits.
const maxSleep = 24 * time.Hour

type loop struct {
	timers *timeevent.List
	now    func() time.Duration
	poll   func(milliseconds int) error // poll(2); -1 is for ever
}

// turn sleeps until the nearest deadline, and returns how many timers fired.
func (l *loop) turn() (int, error) {
	milliseconds := -1
	if timeout := l.timers.Timeout(l.now()); timeout >= 0 {
		timeout = min(timeout, maxSleep)
		milliseconds = int((timeout + time.Millisecond - 1) / time.Millisecond)
	}
	if err := l.poll(milliseconds); err != nil {
		return 0, err
	}
	return l.timers.Process(l.now()), nil
}
