package ae_test

import (
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

// A loop that began its whole timeout again after each EINTR would never fire.
func TestSignalsNeitherHastenNorPostponeATimer(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread, tick := unix.Gettid(), time.Tick(10*time.Millisecond)
	go func() {
		for ; t.Context().Err() == nil; <-tick {
			_ = unix.Tgkill(unix.Getpid(), thread, unix.SIGURG) // the turn count shows that it worked
		}
	}()

	eachBackend(t, func(loop *ae.Loop) {
		const delay = 200 * time.Millisecond
		start := time.Now()
		loop.AddTimeEvent(ae.TimeEvent{After: delay, Fire: loop.Stop})
		if turns := runCounting(t, loop); turns < 2 || turns > 100 || time.Since(start) < delay {
			t.Errorf("fired after %v and %d turns, want %v and a turn per signal", time.Since(start), turns, delay)
		}
	})
}
