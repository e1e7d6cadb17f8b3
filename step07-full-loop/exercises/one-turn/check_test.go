//go:build exercise

package turn

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/fileevent"
	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

const ms = time.Millisecond

// A rig is a loop, and also its poller, which takes notes and pretends to sleep.
type rig struct {
	loop
	poller.Poller
	t       *testing.T
	log     check.Log
	clock   time.Duration
	ready   []poller.Fired
	failure error
}

func (r *rig) Update(int, poller.Mask, poller.Mask) error { return nil }

func (r *rig) Wait(timeout time.Duration) ([]poller.Fired, error) {
	if timeout < 0 {
		r.log.Note("poll for ever")
	} else {
		r.log.Note("poll for " + timeout.String())
	}
	if len(r.ready) == 0 {
		r.clock += max(timeout, 0)
	}
	return r.ready, r.failure
}

func (r *rig) timer(after time.Duration) {
	r.timers.Add(r.clock, timeevent.Event{After: after, Fire: r.log.Func("timer")})
}

// file makes a descriptor ready, whose callback takes the given time.
func (r *rig) file(takes time.Duration) {
	steptest.Must(r.t, r.files.Add(5, poller.Readable, func(int) {
		r.log.Note("file")
		r.clock += takes
	}))
	r.ready = []poller.Fired{{FD: 5, Mask: poller.Readable}}
}

func (r *rig) expect(wantRan int, want ...string) {
	r.t.Helper()
	ran, err := r.turn()
	r.saw(ran, err, wantRan, want...)
}

func (r *rig) saw(ran int, err error, wantRan int, want ...string) {
	r.t.Helper()
	check.Equal(r.t, "the error", err, r.failure)
	r.log.Expect(r.t, "the turn", want...)
	check.Equal(r.t, "the count returned", ran, wantRan)
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/07-full-loop.md#the-idea-one-turn-in-two-halves"
	that := func(fact string, test func(r *rig)) {
		check.That(t, fact, func(t *testing.T) {
			t.Helper()
			r := &rig{t: t, clock: time.Second}
			r.files, r.timers, r.now = fileevent.New(r), timeevent.New(), func() time.Duration { return r.clock }
			test(r)
		})
	}
	that("with no timers, the poll has no timeout", func(r *rig) {
		r.file(0)
		r.expect(1, "poll for ever", "file")
	})
	that("the nearest timer ends the poll, and fires in the same turn", func(r *rig) {
		r.timer(30 * ms)
		r.timer(10 * ms)
		ran, err := r.turn()
		if len(r.log) == 1 && r.log[0] == "poll for 10ms" {
			cause := "the turn never calls l.timers.Process"
			if _, _ = r.turn(); r.log[len(r.log)-1] == "timer" {
				cause = "Process is given a clock reading from before the sleep; call l.now() again after the poll"
			}
			check.Fail(r.t, "the timer fires after a poll for 10ms", "it did not\nthis often means that %s", cause)
		}
		r.saw(ran, err, 1, "poll for 10ms", "timer")
	})
	that("a descriptor that ends the poll early does not fire the timer", func(r *rig) {
		r.timer(10 * ms)
		r.file(0)
		r.expect(1, "poll for 10ms", "file")
	})
	that("a timer that falls due during a file callback fires before the loop sleeps again", func(r *rig) {
		r.timer(10 * ms)
		r.file(15 * ms)
		ran, err := r.turn()
		if len(r.log) > 2 {
			r.saw(ran, err, 2, "poll for 10ms", "file", "timer")
			return
		}
		// It read the clock as the poll returned, which is right too.
		r.saw(ran, err, 1, "poll for 10ms", "file")
		r.ready = nil
		r.expect(1, "poll for 0s", "timer")
	})
	that("the hooks run on either side of the poll", func(r *rig) {
		r.beforeSleep, r.afterSleep = r.log.Func("before"), r.log.Func("after")
		r.timer(0)
		r.file(0)
		r.expect(2, "before", "poll for 0s", "after", "file", "timer")
	})
	that("a timer added by the before-sleep hook is not slept through", func(r *rig) {
		r.beforeSleep = func() { r.timer(5 * ms) }
		r.expect(1, "poll for 5ms", "timer")
	})
	that("the before-sleep hook can forbid sleeping", func(r *rig) {
		r.timer(10 * ms)
		r.beforeSleep = func() { r.dontWait = true }
		r.expect(0, "poll for 0s")
	})
	that("a failed poll ends the turn", func(r *rig) {
		r.timer(0)
		r.failure = unix.EBADF
		r.expect(0, "poll for 0s")
	})
}
