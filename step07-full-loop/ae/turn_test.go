package ae_test

import (
	"testing"
	"time"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/steptest"
	"eventloop/step07-full-loop/ae"
)

func turn(t *testing.T, loop *ae.Loop, flags ae.Flags, want int) {
	t.Helper()
	if got, err := loop.ProcessEvents(flags); err != nil || got != want {
		t.Errorf("ProcessEvents(%03b) = %d, %v, want %d", flags, got, err, want)
	}
}

// runCounting runs the loop until it stops, and returns how many turns it took.
func runCounting(t *testing.T, loop *ae.Loop) (turns int) {
	t.Helper()
	loop.SetAfterSleep(func() { turns++ })
	steptest.Must(t, loop.Run())
	return turns
}

func TestATurnRunsHooksThenFilesThenTimers(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var ran journal
		ours, theirs := steptest.SocketPair(t)
		theirs.Send("x")
		loop.AddTimeEvent(ae.TimeEvent{Fire: ran.note("timer")})
		steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Writable, ran.file("write")))
		steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Readable, ran.file("read")))
		loop.SetAfterSleep(ran.note("after sleep"))
		loop.SetBeforeSleep(ran.note("before sleep"))
		turn(t, loop, ae.AllEvents, 3)
		ran.expect(t, "before sleep", "after sleep", "read", "write", "timer")
	})
}

func TestFlagsChooseWhatATurnHandles(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var ran journal
		turn(t, loop, ae.AllEvents|ae.DontWait, 0)
		ours, _ := steptest.SocketPair(t)
		steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Writable, ran.file("file")))
		loop.AddTimeEvent(ae.TimeEvent{Fire: ran.note("timer")})
		turn(t, loop, 0, 0)
		turn(t, loop, ae.FileEvents, 1)
		ran.expect(t, "file")
		turn(t, loop, ae.TimeEvents, 1)
		ran.expect(t, "timer")

		// The ready descriptor must not cut this sleep short, but a post must.
		loop.AddTimeEvent(ae.TimeEvent{After: 5 * time.Millisecond, Fire: ran.note("later")})
		turn(t, loop, ae.TimeEvents, 1)
		steptest.Must(t, loop.Post(ran.note("posted")))
		turn(t, loop, ae.TimeEvents, 1)
		ran.expect(t, "later", "posted")
	})
}

func TestBeforeSleepCanShortenTheSleep(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		loop.SetBeforeSleep(func() { loop.AddTimeEvent(ae.TimeEvent{Fire: func() {}}) })
		turn(t, loop, ae.AllEvents, 1)
		loop.SetBeforeSleep(func() { loop.SetDontWait(true) })
		turn(t, loop, ae.AllEvents, 0)
	})
}

func TestAFractionalTimerIsNeverEarlyAndNeverSpins(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		const delay, firings = 10500 * time.Microsecond, 20
		fired, set := 0, time.Now()
		var timer *ae.Timer
		timer = loop.AddTimeEvent(ae.TimeEvent{After: delay, Fire: func() {
			if took := time.Since(set); took < delay {
				t.Errorf("fired after %v", took)
			}
			if fired++; fired == firings {
				loop.Stop()
			}
			set = time.Now()
			loop.ResetTimeEvent(timer, delay)
		}})
		if turns := runCounting(t, loop); turns > firings*3/2 {
			t.Errorf("%d firings took %d turns", firings, turns)
		}
	})
}

func TestARepeatingTimerFiresOnceAfterASlowTimer(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		const period = 20 * time.Millisecond
		var awoke time.Time
		ticks := 0
		loop.AddTimeEvent(ae.TimeEvent{Fire: func() { time.Sleep(2 * period); awoke = time.Now() }})
		first := time.Now()
		loop.AddTimeEvent(ae.TimeEvent{After: -1, Every: period, Fire: func() { ticks++ }})
		slack := time.Since(first)
		turn(t, loop, ae.AllEvents, 2)
		_, err := loop.ProcessEvents(ae.AllEvents | ae.DontWait)
		steptest.Must(t, err)
		// A second tick is right only if a new period has begun since the stall.
		if ticks > 1 && (awoke.Sub(first)-slack)/period == time.Since(first)/period {
			t.Errorf("%d ticks came together", ticks)
		}
	})
}

func TestAChainOfZeroDelayTimersStarvesNobody(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		ours, theirs := steptest.SocketPair(t)
		steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Readable, func(int) { loop.Stop() }))
		links := 0
		var chain func()
		chain = func() {
			if links++; links == 100 {
				theirs.Send("stop")
			}
			loop.AddTimeEvent(ae.TimeEvent{Fire: chain})
		}
		chain()
		if turns := runCounting(t, loop); turns != 100 {
			t.Errorf("stopped after %d turns, want 100: one for each link", turns)
		}
	})
}

func TestATurnAllocatesNothing(t *testing.T) {
	if child.OnModel() {
		t.Skip("skipped: the model kernel allocates")
	}
	eachBackend(t, func(loop *ae.Loop) {
		ours, _ := steptest.SocketPair(t)
		timer := loop.AddTimeEvent(ae.TimeEvent{Every: time.Hour, Fire: func() {}})
		steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Writable, func(int) { loop.ResetTimeEvent(timer, 0) }))
		if allocations := testing.AllocsPerRun(100, func() {
			if ran, _ := loop.ProcessEvents(ae.AllEvents); ran != 2 {
				t.Fatal("the turn did not run both callbacks")
			}
		}); allocations != 0 {
			t.Errorf("%v allocations in a turn", allocations)
		}
	})
}
