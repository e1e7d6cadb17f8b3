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
	link := &l.head
	for *link != nil && (*link).when <= t.when {
		link = &(*link).next
	}
	t.next, *link = *link, t
	return t
}

// Remove cancels t, if it is still pending.
func (l *List) Remove(t *Timer) {
	for link := &l.head; *link != nil; link = &(*link).next {
		if *link == t {
			*link = t.next
			return
		}
	}
}

// Timeout returns how long a loop may sleep, or -1 for ever.
func (l *List) Timeout(now time.Duration) time.Duration {
	if l.head == nil {
		return -1
	}
	return max(l.head.when-now, 0)
}

// Process fires the timers that are due.
func (l *List) Process(now time.Duration) {
	newest := l.lastID
	for l.head != nil && l.head.when <= now && l.head.id <= newest {
		t := l.head
		l.head = t.next
		t.fire()
	}
}
