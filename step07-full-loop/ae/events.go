package ae

import (
	"time"

	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

// These come from steps 05 and 06. They are repeated so that a user of the
// loop need import only this package.
type (
	// A Mask is a set of conditions on a descriptor.
	Mask = poller.Mask
	// A Timer is a running TimeEvent. Its ID is higher than any before it.
	Timer = timeevent.Timer
)

// A TimeEvent describes a timer. One that repeats keeps time as a [time.Ticker]
// does: it does not drift, and after a stall it fires once and not in a burst.
type TimeEvent struct {
	After    time.Duration // the wait before the first firing; if zero, Every; if negative, none
	Every    time.Duration // if positive, the timer repeats with this period
	Fire     func()        // may add, remove or reset any timer, its own too
	Finalize func()        // optional; runs once, when the timer has ended
}

// The conditions that a file event can wait for.
const (
	None     = poller.None
	Readable = poller.Readable
	Writable = poller.Writable
)

// AddFileEvent has callback run in every turn in which fd is ready for what
// mask names, or has failed or hung up. Make fd non-blocking. A socket is
// nearly always writable, so watch for that only while you have bytes to send.
//
// If fd's number was closed without being removed, its old callbacks are dropped.
// Regular files are never worth waiting for, and epoll refuses them.
func (l *Loop) AddFileEvent(fd int, mask Mask, callback func(fd int)) error {
	if l.closed {
		return ErrClosed
	}
	if l.registered() >= l.setSize && l.files.Mask(fd) == None {
		return ErrSetSize
	}
	return l.files.Add(fd, mask, callback)
}

// RemoveFileEvent stops watching fd for what mask names, even if this turn
// has found it ready already. Call it before you close fd.
func (l *Loop) RemoveFileEvent(fd int, mask Mask) { l.files.Remove(fd, mask) }

// FileEvents returns what fd is watched for.
func (l *Loop) FileEvents(fd int) Mask { return l.files.Mask(fd) }

// SetSize returns the most descriptors that may be registered at once. There
// is no limit but the system's until Resize sets one.
func (l *Loop) SetSize() int { return l.setSize }

// Resize changes the set size, unless more descriptors than that are in use.
func (l *Loop) Resize(size int) error {
	if size < l.registered() {
		return ErrSetSize
	}
	l.setSize = size
	return nil
}

// registered leaves out the loop's own descriptor.
func (l *Loop) registered() int { return l.files.Len() - 1 }

// AddTimeEvent starts a timer. Timers never fire early, and fire in deadline
// order, ties in the order added or reset. On a closed loop the timer ends at
// once. It panics if event has no Fire.
func (l *Loop) AddTimeEvent(event TimeEvent) *Timer {
	t := l.timers.Add(timeevent.Now(), timeevent.Event(event))
	if l.closed {
		l.timers.Remove(t)
	}
	return t
}

// RemoveTimeEvent ends t, one of this loop's timers, and runs its finalizer.
// It reports false if t had ended already, or is nil.
func (l *Loop) RemoveTimeEvent(t *Timer) bool { return l.timers.Remove(t) }

// ResetTimeEvent moves t's next firing to after from now. It reports false if
// t has ended, or is nil. A one-shot timer may reset itself while it fires.
func (l *Loop) ResetTimeEvent(t *Timer, after time.Duration) bool {
	return l.timers.Reset(t, timeevent.Now(), after)
}
