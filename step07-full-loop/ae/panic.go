// This file is optional reading: how the loop stays fair to a caller that
// recovers from panics.

package ae

import (
	"slices"

	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

const nobody = -1

// dispatch runs the file callbacks. If one panics, its descriptor stays in l.serving.
func (l *Loop) dispatch(fired []poller.Fired) (ran int) {
	for i, f := range fired {
		l.serving = f.FD
		ran += l.files.Dispatch(fired[i : i+1])
	}
	l.serving = nobody
	return ran
}

// processAfterPanic starts after the descriptor that panicked, and comes round to it
// last. It runs the timers even after another panic.
func (l *Loop) processAfterPanic(flags Flags, fired []poller.Fired) int {
	next := 1 + slices.IndexFunc(fired, func(f poller.Fired) bool { return f.FD == l.serving })
	fired = slices.Concat(fired[next:], fired[:next])
	defer func() {
		if l.serving != nobody && flags&TimeEvents != 0 {
			l.timers.Process(timeevent.Now())
		}
	}()
	return l.process(flags, fired)
}
