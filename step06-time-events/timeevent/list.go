package timeevent

// insert puts t after every timer that is due no later than it.
//
// It searches from both ends in step, so it costs the distance to the nearer
// one. A timeout of the usual length belongs at or near the tail, and a short
// tick near the head: both are O(1). A random deadline is O(n).
func (l *List) insert(t *Timer) {
	front, back := l.ring.next, l.ring.prev
	for back != &l.ring && back.when > t.when {
		if front.when > t.when {
			back = front.prev
			break
		}
		front, back = front.next, back.prev
	}
	t.prev, t.next = back, back.next
	t.prev.next, t.next.prev = t, t
}

// unlink takes t out of its list, if it is in one.
func (t *Timer) unlink() {
	if t.next != nil {
		t.prev.next, t.next.prev = t.next, t.prev
		t.prev, t.next = nil, nil
	}
}
