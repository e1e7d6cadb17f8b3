//go:build !solution

package timers

import "time"

// A Timer is a callback that waits for its deadline.
type Timer struct {
	id   uint64 // from 1, in the order added
	when time.Duration
	fire func()
	next *Timer
}

// A List is the pending timers, nearest first. Its zero value is empty.
type List struct {
	head   *Timer
	lastID uint64
}

// Add has fire run once, after the given wait.
func (l *List) Add(now, after time.Duration, fire func()) *Timer {
	l.lastID++
	t := &Timer{id: l.lastID, when: now + after, fire: fire}
	// TODO: link t in, at its place.
	return t
}

// Remove cancels t, if it is still pending.
func (l *List) Remove(t *Timer) {
	// TODO
}

// Timeout returns how long a loop may sleep, or -1 for ever.
func (l *List) Timeout(now time.Duration) time.Duration {
	// TODO
	return -1
}

// Process fires the timers that are due.
func (l *List) Process(now time.Duration) {
	// TODO
}
