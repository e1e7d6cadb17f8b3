//go:build exercise

package timers

import (
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/timercheck"
)

func TestAnswer(t *testing.T) {
	check.Reading = "docs/06-time-events.md#optional-would-a-heap-be-better-than-the-list"
	// First, since a stale index shows itself only later, as a panic inside package heap.
	check.That(t, "a swap moves two timers, and each knows its new place", func(t *testing.T) {
		t.Helper()
		a, b := &Timer{index: 0}, &Timer{index: 1}
		q := queue{a, b}
		q.Swap(0, 1)
		if q[0] != b || q[1] != a {
			check.Fail(t, "Swap(0, 1) turns the queue [a b] into [b a]", "it did not")
		}
		check.Equal(t, "the index fields of a and b after Swap(0, 1), by which Reset and Remove find them",
			[]int{a.index, b.index}, []int{1, 0})
	})
	timercheck.Run(t, func() timercheck.Timers[*Timer] { return &Heap{} })
	check.That(t, "a reset moves a timer, later or sooner", func(t *testing.T) {
		t.Helper()
		var (
			h   Heap
			ran check.Log
		)
		a := h.Add(0, 1*time.Second, ran.Func("a"))
		h.Add(0, 2*time.Second, ran.Func("b"))
		h.Add(0, 3*time.Second, ran.Func("c"))
		d := h.Add(0, 4*time.Second, ran.Func("d"))
		h.Reset(a, 0, 3*time.Second)
		h.Reset(d, 0, 1*time.Second)
		h.Process(time.Minute)
		ran.Expect(t, "fired, of a to d at 1s to 4s, after a moves to 3s and d to 1s", "d", "b", "c", "a")
	})
}
