// This file is optional reading: how the loop stays fair to a caller that
// recovers from panics.

package ae

import (
	"cmp"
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

// processAfterPanic serves the descriptor that panicked last of all, and runs the
// timers even if it panics again. Otherwise it could keep the rest waiting for ever.
func (l *Loop) processAfterPanic(flags Flags, fired []poller.Fired) int {
	place := func(f poller.Fired) uint { return uint(f.FD - l.serving - 1) } // lower numbers wrap round to the end
	slices.SortFunc(fired, func(a, b poller.Fired) int { return cmp.Compare(place(a), place(b)) })
	defer func() {
		if l.serving != nobody && flags&TimeEvents != 0 {
			l.timers.Process(timeevent.Now())
		}
	}()
	return l.process(flags, fired)
}
