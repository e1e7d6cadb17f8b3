// Package ae is an event loop in the manner of Redis's ae.c: file events,
// timers and hooks, all run by one goroutine. Chapter 7 explains it.
//
// Callbacks run one at a time, so they need no locks, and must not block: a
// slow one delays all the rest. Do slow work on a goroutine and [Loop.Post] the
// result. Post and [Loop.Stop] are the only methods that are safe to call from
// other goroutines while the loop runs.
//
// A panic in a callback, hook, posted function or finalizer reaches the caller
// of [Loop.Run], [Loop.ProcessEvents] or [Loop.Close]. The loop stays sound, so a
// caller that recovers may run it again. A timer that panicked ends or repeats as
// if it had returned, and the next turn does what was not reached. A descriptor
// whose callback panics every time cannot hold up the other descriptors or the timers.
package ae

import (
	"errors"
	"math"
	"sync/atomic"

	"eventloop/step05-file-events/fileevent"
	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

var (
	// ErrClosed is returned by a loop that has been closed.
	ErrClosed = errors.New("the loop is closed")
	// ErrBusy is returned to a callback that tries to run or close its loop.
	ErrBusy = errors.New("the loop is in the middle of a turn")
	// ErrSetSize is returned when descriptors would outnumber the set size.
	ErrSetSize = errors.New("more descriptors than the loop's set size")
)

// A Loop waits for events and runs their callbacks.
type Loop struct {
	poller  poller.Poller
	files   *fileevent.Table
	timers  *timeevent.List
	inbox   *inbox
	setSize int

	beforeSleep, afterSleep func()
	dontWait                bool

	stop           atomic.Bool
	inTurn, closed bool
	serving        int // see panic.go
}

// New returns a loop on the named back end: "epoll" or "select" on Linux,
// "select" or "kqueue" on macOS and FreeBSD, or "" for the first of those.
func New(backend string) (*Loop, error) {
	p, err := poller.New(backend)
	if err != nil {
		return nil, err
	}
	l := &Loop{poller: p, files: fileevent.New(p), timers: timeevent.New(), setSize: math.MaxInt, serving: nobody}
	l.timers.Clock = timeevent.Now
	if l.inbox, err = newInbox(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	if err := l.files.Add(l.inbox.bell, Readable, func(int) { l.inbox.deliver() }); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close runs the functions still posted and the finalizers of pending timers,
// then releases the loop's own descriptors. It closes none of yours. Call it
// after Run has returned; a callback should call Stop. If one of those functions
// panics, Close still does all the rest.
func (l *Loop) Close() (err error) {
	if l.inTurn {
		return ErrBusy
	} else if l.closed {
		return ErrClosed
	}
	l.closed = true
	l.inbox.seal()
	defer func() {
		l.inbox.close()
		l.files = fileevent.New(l.poller) // empty, so a late removal touches nothing
		err = l.poller.Close()
	}()
	l.settle()
	return nil
}

// settle runs what is pending. After a panic it carries on with the remainder.
func (l *Loop) settle() {
	finished := false
	defer func() {
		if !finished {
			l.settle()
		}
	}()
	l.inbox.deliver()
	l.timers.Clear()
	finished = true
}

// Run takes turns until Stop is called. It may then be called again.
func (l *Loop) Run() error {
	for !l.stop.Swap(false) {
		if _, err := l.ProcessEvents(AllEvents); err != nil {
			return err
		}
	}
	return nil
}

// Stop makes Run return at the end of its turn, waking it if it is asleep.
// If Run has not begun, it will return at once.
func (l *Loop) Stop() {
	l.stop.Store(true)
	_ = l.Post(func() {}) // a closed loop needs no waking
}

// Post has the loop call f once: later in this turn, in a later one, or in Close.
// Functions run in the order posted. Post never waits for the loop, so its queue
// is as long as callers make it.
func (l *Loop) Post(f func()) error { return l.inbox.post(f) }

// SetBeforeSleep sets the function that begins each turn, or nil for none.
// It is the place for work that is cheaper done once than once per event.
func (l *Loop) SetBeforeSleep(hook func()) { l.beforeSleep = hook }

// SetAfterSleep sets the function that runs as soon as each poll returns,
// before any callback, or nil for none.
func (l *Loop) SetAfterSleep(hook func()) { l.afterSleep = hook }

// SetDontWait says whether work is pending, so that polls must not sleep. True
// holds until you set false: forget that, and the loop spins.
func (l *Loop) SetDontWait(pending bool) { l.dontWait = pending }

// Backend returns the name of the back end in use.
func (l *Loop) Backend() string { return l.poller.Name() }
