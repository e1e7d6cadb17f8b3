// Package unsorted is the timer list as Redis keeps it: insert at the head,
// and scan it all to find anything. Chapter 6 starts here, and measures it
// against package timeevent, which is the list that the loop uses.
package unsorted

import "time"

// NoMore is what a callback returns to end its timer.
const NoMore time.Duration = -1

// A Callback returns the wait before it should run again, or NoMore.
type Callback func() time.Duration

type timer struct {
	id   int64
	when time.Duration
	fire Callback // nil once removed; Process unlinks it
	next *timer
}

// A List is the pending timers. The zero value is empty.
type List struct {
	head   *timer
	lastID int64
}

// Add starts a timer and returns its ID. O(1).
func (l *List) Add(now, after time.Duration, fire Callback) int64 {
	l.lastID++
	l.head = &timer{id: l.lastID, when: now + after, fire: fire, next: l.head}
	return l.lastID
}

// Remove only marks the timer, since Process may be standing on it. O(n).
func (l *List) Remove(id int64) {
	for t := l.head; t != nil; t = t.next {
		if t.id == id {
			t.fire = nil
			return
		}
	}
}

// Timeout returns how long a loop may sleep, or -1 for ever. O(n).
func (l *List) Timeout(now time.Duration) time.Duration {
	timeout := time.Duration(-1)
	for t := l.head; t != nil; t = t.next {
		if wait := max(t.when-now, 0); t.fire != nil && (timeout < 0 || wait < timeout) {
			timeout = wait
		}
	}
	return timeout
}

// Process fires the timers that are due, newest first. O(n). A timer added
// meanwhile goes in at the head, behind us, and so waits for the next pass.
func (l *List) Process(now time.Duration) (fired int) {
	for link := &l.head; *link != nil; {
		t := *link
		if t.fire == nil {
			*link = t.next
			continue
		}
		if t.when <= now {
			again := t.fire()
			if t.when = now + again; again == NoMore {
				t.fire = nil
			}
			fired++
		}
		link = &t.next
	}
	return fired
}
