package steptest

import (
	"time"

	"golang.org/x/sys/unix"
)

// Pester signals every thread every 10 ms until the test ends, so that calls
// that sleep keep failing with EINTR. Go programs shrug SIGURG off.
func (p *Process) Pester() {
	p.t.Helper()
	threads := p.Threads()
	interrupt := func() {
		for _, tid := range threads {
			_ = unix.Tgkill(p.PID(), tid, unix.SIGURG) // the thread may have ended
		}
	}
	interrupt()
	go func() {
		for tick := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-tick:
				interrupt()
			case <-p.t.Context().Done():
				return
			}
		}
	}()
}
