// Package timeevent keeps timers in a linked list, sorted by deadline.
// Chapter 6 explains it.
//
// It needs no clock. Callers pass now, the time since any fixed moment, which
// must never be negative or go backwards. [Now] is such a clock.
package timeevent

import (
	"math"
	"time"
)

var start = time.Now()

// Now returns how long the program has run. It is monotonic: setting the
// date does not move it.
func Now() time.Duration { return time.Since(start) }

// An Event says what a timer does, and when.
type Event struct {
	After    time.Duration // the wait before the first firing; if zero, Every
	Every    time.Duration // if positive, the timer repeats with this period
	Fire     func()        // may add, remove or reset any timer, its own too
	Finalize func()        // optional; runs once, when the timer has ended
}

// A Timer is an Event in a List.
type Timer struct {
	prev, next *Timer // both nil when out of the list
	when       time.Duration
	pass       uint64 // List.passes when it was last scheduled
	id         uint64
	event      Event
	ended      bool
}

// ID numbers a list's timers from 1, in the order added.
func (t *Timer) ID() uint64 { return t.id }

// A List is the pending timers.
type List struct {
	// Clock is optional. With it, Process notices a slow callback in the middle
	// of a pass, and a repeating timer that was kept waiting still fires once.
	Clock func() time.Duration

	ring   Timer // not a timer: ring.next is the head, ring.prev the tail
	lastID uint64
	passes uint64 // calls to Process so far
	firing *Timer // the timer whose Fire is running, if any
}

// New returns an empty list.
func New() *List {
	l := &List{}
	l.ring.prev, l.ring.next = &l.ring, &l.ring
	return l
}

// Add starts a timer. It panics if event has no Fire.
func (l *List) Add(now time.Duration, event Event) *Timer {
	if event.Fire == nil {
		panic("a time event needs a Fire function")
	}
	if event.After == 0 && event.Every > 0 {
		event.After = event.Every
	}
	l.lastID++
	t := &Timer{id: l.lastID, event: event}
	l.schedule(t, now, event.After)
	return t
}

// Reset moves t's next firing to after from now. It reports false, and does
// nothing, if t has ended or is nil.
func (l *List) Reset(t *Timer, now, after time.Duration) bool {
	if t == nil || t.ended {
		return false
	}
	t.unlink()
	l.schedule(t, now, after)
	return true
}

// Remove ends t and runs its finalizer. It reports false if t had ended or is nil.
func (l *List) Remove(t *Timer) bool {
	if t == nil || t.ended {
		return false
	}
	t.unlink()
	t.ended = true
	if t != l.firing { // else Process finalizes it, once Fire has returned
		t.finalize()
	}
	return true
}

// Clear removes every timer, the nearest first.
func (l *List) Clear() {
	for l.ring.next != &l.ring {
		l.Remove(l.ring.next)
	}
}

// Timeout returns how long a loop may sleep: until the nearest deadline, zero
// if that has passed, or -1 (for ever) if there are no timers.
func (l *List) Timeout(now time.Duration) time.Duration {
	head := l.ring.next
	if head == &l.ring {
		return -1
	}
	return max(head.when-now, 0)
}

// Process fires the timers that are due, and returns how many. One scheduled
// during this pass waits for the next, or a chain of them could hold the loop.
func (l *List) Process(now time.Duration) (fired int) {
	l.passes++
	for {
		t := l.ring.next
		if t == &l.ring || t.when > now || t.pass == l.passes {
			return fired
		}
		t.unlink()
		if t.event.Every > 0 {
			l.repeat(t, now)
		}
		l.fire(t)
		fired++
	}
}

// repeat moves t on by whole periods, so it does not drift, and to the first
// such moment after now, so firings that were missed are not made up.
func (l *List) repeat(t *Timer, now time.Duration) {
	if l.Clock != nil {
		now = l.Clock()
	}
	late := (now - t.when) % t.event.Every
	l.schedule(t, now, t.event.Every-late)
}

func (l *List) fire(t *Timer) {
	l.firing = t
	defer func() { // even if Fire panics
		l.firing = nil
		if t.next == nil { // it was removed, or was one-shot and not reset
			t.ended = true
			t.finalize()
		}
	}()
	t.event.Fire()
}

func (l *List) schedule(t *Timer, now, after time.Duration) {
	t.when = now + min(max(after, 0), math.MaxInt64-now) // saturate, never overflow
	t.pass = l.passes
	l.insert(t)
}

func (t *Timer) finalize() {
	if t.event.Finalize != nil {
		t.event.Finalize()
	}
}
