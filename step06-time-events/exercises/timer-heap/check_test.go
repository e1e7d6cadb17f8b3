//go:build exercise || solution

package timers

import (
	"testing"
	"time"

	"eventloop/step01-blocking-io/exercises/check"
	"eventloop/step06-time-events/exercises/timercheck"
)

func TestAnswer(t *testing.T) {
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
