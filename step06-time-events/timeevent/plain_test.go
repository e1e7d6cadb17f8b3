package timeevent

import (
	"math/rand/v2"
	"testing"
	"time"
)

// plainInsert is the insert that chapter 6 shows first.
func (l *List) plainInsert(t *Timer) {
	before := &l.ring
	for before.next != &l.ring && before.next.when <= t.when {
		before = before.next
	}
	t.prev, t.next = before, before.next
	t.prev.next, t.next.prev = t, t
}

func TestThePlainInsertFindsTheSamePlace(t *testing.T) {
	random, plain, ours := rand.New(rand.NewPCG(1, 0)), New(), New()
	for id := range uint64(300) {
		when := time.Duration(random.IntN(50))
		plain.plainInsert(&Timer{id: id, when: when})
		ours.insert(&Timer{id: id, when: when})
	}
	for a, b := plain.ring.next, ours.ring.next; a != &plain.ring || b != &ours.ring; a, b = a.next, b.next {
		if a.id != b.id {
			t.Fatalf("the plain list has timer %d where ours has %d", a.id, b.id)
		}
	}
}
