package ae_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"eventloop/docs/kit/steptest"
	"eventloop/step07-full-loop/ae"
)

func explode() { panic("boom") }

func mustPanic(t *testing.T, f func()) {
	t.Helper()
	defer func() {
		if cause := recover(); cause != "boom" {
			t.Errorf("the caller recovered %v, want boom", cause)
		}
	}()
	f()
}

func panickingTurn(t *testing.T, loop *ae.Loop) {
	t.Helper()
	mustPanic(t, func() { _, _ = loop.ProcessEvents(ae.AllEvents) })
}

func TestPostsOutliveOneThatPanics(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var ran journal
		steptest.Must(t, loop.Post(func() {}))
		turn(t, loop, ae.AllEvents, 1)
		steptest.Must(t, errors.Join(loop.Post(explode), loop.Post(ran.note("A"))))
		panickingTurn(t, loop)
		turn(t, loop, ae.AllEvents|ae.DontWait, 1) // with no further post to wake it
		steptest.Must(t, loop.Post(func() {
			ran.note("B")()
			steptest.Must(t, loop.Post(ran.note("C")))
		}))
		turn(t, loop, ae.AllEvents|ae.DontWait, 1)
		turn(t, loop, ae.AllEvents|ae.DontWait, 1)
		turn(t, loop, ae.AllEvents|ae.DontWait, 0)
		ran.expect(t, "A", "B", "C")
	})
}

func TestATimerThatPanicsIsFinalizedOnce(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var ran journal
		once := loop.AddTimeEvent(ae.TimeEvent{Fire: explode, Finalize: ran.note("one-shot ends")})
		ticker := loop.AddTimeEvent(ae.TimeEvent{Every: time.Nanosecond, Fire: explode, Finalize: ran.note("ticker ends")})
		panickingTurn(t, loop)
		ran.expect(t, "one-shot ends")
		panickingTurn(t, loop)
		if loop.RemoveTimeEvent(once) || !loop.RemoveTimeEvent(ticker) {
			t.Error("want the one-shot timer ended, and the repeating one still running")
		}
		ran.expect(t, "ticker ends")
		steptest.Must(t, loop.Close())
		ran.expect(t)
	})
}

func TestAnEventOutlivesAHookOrCallbackThatPanics(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var ran journal
		ours, _ := steptest.SocketPair(t)
		steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Writable, func(int) { explode() }))
		loop.AddTimeEvent(ae.TimeEvent{Fire: ran.note("timer")})
		for _, setHook := range []func(func()){loop.SetBeforeSleep, loop.SetAfterSleep} {
			setHook(explode)
			panickingTurn(t, loop)
			setHook(nil)
		}
		panickingTurn(t, loop)
		steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Writable, ran.file("file")))
		turn(t, loop, ae.AllEvents, 2)
		ran.expect(t, "file", "timer")
	})
}

func TestCloseFinishesDespitePanics(t *testing.T) {
	eachBackend(t, func(other *ae.Loop) {
		var ran journal
		before := lowestFree()
		loop := newLoop(t, other.Backend())
		steptest.Must(t, errors.Join(loop.Post(explode), loop.Post(ran.note("posted"))))
		loop.AddTimeEvent(ae.TimeEvent{Fire: explode, Finalize: explode})
		loop.AddTimeEvent(ae.TimeEvent{Fire: explode, Finalize: ran.note("finalized")})
		mustPanic(t, func() { loop.Close() })
		ran.expect(t, "posted", "finalized")
		if after := lowestFree(); after != before {
			t.Errorf("the free descriptors were %v, and are now %v", before, after)
		}
	})
}

func TestCallbacksThatKeepPanickingStarveNobody(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var ran journal
		for _, callback := range []func(int){func(int) { explode() }, func(int) { explode() }, ran.file("file")} {
			ours, _ := steptest.SocketPair(t)
			steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Writable, callback))
		}
		loop.AddTimeEvent(ae.TimeEvent{Fire: ran.note("timer")})
		steptest.Must(t, loop.Post(ran.note("posted")))
		for range 3 {
			panickingTurn(t, loop)
		}
		slices.Sort(ran)
		ran = slices.Compact(ran)
		ran.expect(t, "file", "posted", "timer")
	})
}
