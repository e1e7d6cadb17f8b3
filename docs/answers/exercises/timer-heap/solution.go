//go:build !solution

package timers

import (
	"container/heap"
	"time"
)

// A Timer is a callback that waits for its deadline.
type Timer struct {
	order uint64 // higher for a timer that was scheduled later
	when  time.Duration
	fire  func()
	index int // its place in the queue, or -1 once it has left
}

// A Heap is the pending timers. Its zero value is empty.
type Heap struct {
	queue     queue
	lastOrder uint64
}

// Add has fire run once, after the given wait.
func (h *Heap) Add(now, after time.Duration, fire func()) *Timer {
	h.lastOrder++
	t := &Timer{order: h.lastOrder, when: now + after, fire: fire}
	heap.Push(&h.queue, t)
	return t
}

// Reset moves the deadline of t, which is pending.
func (h *Heap) Reset(t *Timer, now, after time.Duration) {
	h.lastOrder++
	t.order, t.when = h.lastOrder, now+after
	heap.Fix(&h.queue, t.index)
}

// Remove cancels t, if it is still pending.
func (h *Heap) Remove(t *Timer) {
	if t.index >= 0 {
		heap.Remove(&h.queue, t.index)
	}
}

// Timeout returns how long a loop may sleep, or -1 for ever.
func (h *Heap) Timeout(now time.Duration) time.Duration {
	if len(h.queue) == 0 {
		return -1
	}
	return max(h.queue[0].when-now, 0)
}

// Process fires the timers that are due.
func (h *Heap) Process(now time.Duration) {
	newest := h.lastOrder
	for len(h.queue) > 0 && h.queue[0].when <= now && h.queue[0].order <= newest {
		heap.Pop(&h.queue).(*Timer).fire()
	}
}

// A queue is a heap.Interface. Its first element is the nearest timer.
type queue []*Timer

func (q queue) Len() int { return len(q) }

func (q queue) Less(i, j int) bool {
	if q[i].when == q[j].when {
		return q[i].order < q[j].order
	}
	return q[i].when < q[j].when
}

func (q queue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

// Push appends x, a *Timer. Only package heap calls it.
func (q *queue) Push(x any) {
	t := x.(*Timer)
	t.index = len(*q)
	*q = append(*q, t)
}

// Pop takes off the last element. Only package heap calls it.
func (q *queue) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	t.index = -1
	return t
}
