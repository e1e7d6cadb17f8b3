package main

import "time"

// A timer calls fire once, at its deadline.
type timer struct {
	prev, next *timer // both nil unless it is in the list
	when       time.Time
	fire       func()
}

// stop takes t out of the list, if it is there.
func (t *timer) stop() {
	if t.next != nil {
		t.prev.next, t.next.prev = t.next, t.prev
		t.prev, t.next = nil, nil
	}
}

// A timerList is sorted by deadline. Its two ends meet at ring, a dummy timer.
type timerList struct{ ring timer }

func newTimerList() *timerList {
	l := &timerList{}
	l.ring.prev, l.ring.next = &l.ring, &l.ring
	return l
}

// set gives t a deadline, in place of any that it had.
func (l *timerList) set(t *timer, when time.Time) {
	t.stop()
	t.when = when
	// Search from both ends: a client that has just spoken belongs at the
	// back, and a short tick near the front.
	front, back := l.ring.next, l.ring.prev
	for back != &l.ring && back.when.After(when) {
		if front.when.After(when) {
			back = front.prev
			break
		}
		front, back = front.next, back.prev
	}
	t.prev, t.next = back, back.next
	t.prev.next, t.next.prev = t, t
}

// timeout returns how long the loop may sleep.
func (l *timerList) timeout() time.Duration {
	first := l.ring.next
	if first == &l.ring {
		return forever
	}
	const longest = 24 * time.Hour // epoll's milliseconds must fit in 32 bits
	return min(max(time.Until(first.when), 0), longest)
}

// fireDue starts from the front each time, as a callback may change the list.
func (l *timerList) fireDue() {
	now := time.Now()
	for t := l.ring.next; t != &l.ring && t.when.Before(now); t = l.ring.next {
		t.stop()
		t.fire()
	}
}
