//go:build exercise

package main

import (
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

// A spy is a real poller that says when a wait begins, and with what timeout.
type spy struct {
	poller.Poller
	waits chan time.Duration
}

func (s spy) Wait(timeout time.Duration) ([]poller.Fired, error) {
	select {
	case s.waits <- timeout:
	default: // only the first is of interest
	}
	return s.Poller.Wait(timeout)
}

// A dozer is a real poller that sleeps until a descriptor is ready, and keeps
// saying that none is to whoever listens.
type dozer struct {
	poller.Poller
	quiet chan struct{}
}

func (d dozer) Wait(time.Duration) ([]poller.Fired, error) {
	for {
		if fired, err := d.Poller.Wait(time.Millisecond); len(fired) > 0 || err != nil {
			return fired, err
		}
		select {
		case d.quiet <- struct{}{}:
		default:
		}
	}
}

// settle waits until the loop has answered any wake-up, and is asleep again.
func (d dozer) settle() {
	// The loop cannot settle if it is the caller, or needs a lock that the caller holds.
	giveUp := time.After(check.Patience / 6)
	for range 2 { // the first report may be of a poll that had ended already
		select {
		case <-d.quiet:
		case <-giveUp:
			return
		}
	}
}

func idleLoop(t *testing.T) (*loop, <-chan time.Duration) {
	t.Helper()
	p, err := poller.New("")
	steptest.Must(t, err)
	s := spy{p, make(chan time.Duration, 1)}
	l, err := newLoop(s)
	steptest.Must(t, err)
	l.timers.Add(timeevent.Now(), timeevent.Event{After: time.Hour, Fire: func() {}})
	return l, s.waits
}

// returns runs the loop, with meanwhile on another goroutine.
func returns(t *testing.T, l *loop, when string, meanwhile func()) {
	t.Helper()
	const limit = check.Patience / 2 // ahead of the watchdog, whose message says less
	done := make(chan error, 1)
	go func() { done <- l.run() }()
	meanwhile()
	select {
	case err := <-done:
		check.NoError(t, "run returns nil", err)
	case <-time.After(limit):
		check.Fail(t, "run returns at once "+when, "it had not returned after %v", limit)
	}
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/07-full-loop.md#waking-up"
	check.That(t, "a posted function can stop the loop", func(t *testing.T) {
		t.Helper()
		l, _ := idleLoop(t)
		returns(t, l, "when a posted function calls stop", func() { l.post(l.stop) })
	})
	check.That(t, "a stop that comes before run is not lost, and two do no harm", func(t *testing.T) {
		t.Helper()
		l, _ := idleLoop(t)
		l.stop()
		l.stop()
		returns(t, l, "if stop has been called already", func() {})
	})
	check.That(t, "an idle loop sleeps until its next timer, but stops at once", func(t *testing.T) {
		t.Helper()
		l, waits := idleLoop(t)
		returns(t, l, "when another goroutine calls stop", func() {
			timeout := <-waits
			l.stop()
			if timeout < 59*time.Minute {
				check.Fail(t, "a poll timeout of an hour, which is when the next timer is due", "%v", timeout)
			}
		})
	})
	check.Reading = "docs/07-full-loop.md#stopping"
	check.That(t, "a stop is not lost when the loop is quicker than its caller", func(t *testing.T) {
		t.Helper()
		p, err := poller.New("")
		steptest.Must(t, err)
		d := dozer{p, make(chan struct{})}
		l, err := newLoop(d)
		steptest.Must(t, err)
		beforeStore = d.settle
		defer func() { beforeStore = func() {} }()
		returns(t, l, "even if stop is held up just before it sets the flag, while the loop runs on", func() {
			<-d.quiet
			l.stop()
		})
	})
}
