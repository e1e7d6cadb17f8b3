package ae_test

import (
	"fmt"
	"testing"
	"time"

	"eventloop/docs/kit/steptest"
	"eventloop/step06-time-events/timeevent"
	"eventloop/step07-full-loop/ae"
)

// BenchmarkTurn times a whole turn that finds one descriptor ready, so that
// it works out a timeout but never sleeps.
func BenchmarkTurn(b *testing.B) {
	for _, timers := range []int{0, 100_000} {
		b.Run(fmt.Sprint("timers=", timers), func(b *testing.B) {
			loop := newLoop(b, "")
			ours, _ := steptest.SocketPair(b)
			steptest.Must(b, loop.AddFileEvent(ours.FD, ae.Writable, func(int) {}))
			for range timers {
				loop.AddTimeEvent(ae.TimeEvent{After: time.Hour, Fire: func() {}})
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := loop.ProcessEvents(ae.AllEvents); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkReset resets 100,000 equal timeouts in rotation, as clients that
// take turns would, with one distant timer pending too.
func BenchmarkReset(b *testing.B) {
	const count, timeout, distant = 100_000, time.Hour, 1000 * time.Hour
	b.Run("ae", func(b *testing.B) {
		loop := newLoop(b, "")
		loop.AddTimeEvent(ae.TimeEvent{After: distant, Fire: func() {}})
		timers := make([]*ae.Timer, count)
		for i := range timers {
			timers[i] = loop.AddTimeEvent(ae.TimeEvent{After: timeout, Fire: func() {}})
		}
		for i := 0; b.Loop(); i++ {
			loop.ResetTimeEvent(timers[i%count], timeout)
		}
	})
	b.Run("clock", func(b *testing.B) { // each of the other two reads it once
		for b.Loop() {
			timeevent.Now()
		}
	})
	b.Run("time.Timer", func(b *testing.B) {
		defer time.AfterFunc(distant, func() {}).Stop()
		timers := make([]*time.Timer, count)
		for i := range timers {
			timers[i] = time.AfterFunc(timeout, func() {})
			defer timers[i].Stop()
		}
		for i := 0; b.Loop(); i++ {
			timers[i%count].Reset(timeout)
		}
	})
}
