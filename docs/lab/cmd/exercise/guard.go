package main

import (
	"os"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// guard kills any descendant of this process that outgrows limit. It watches,
// because no rlimit bounds what a Go program has resident. Release kills the
// descendants that are left, and reports whether any had outgrown the limit.
func guard(limit uint64) (release func() (exceeded bool)) {
	stop, done := make(chan struct{}), make(chan bool)
	go func() {
		family, exceeded := map[int32]*process.Process{}, false
		for tick := time.Tick(100 * time.Millisecond); ; {
			adopt(family)
			for _, p := range family {
				if memory, err := p.MemoryInfo(); err == nil && memory.RSS > limit {
					exceeded = true
					kill(p)
				}
			}
			select {
			case <-tick:
				continue
			case <-stop:
			}
			for _, p := range family {
				kill(p)
			}
			done <- exceeded
			return
		}
	}()
	return func() bool {
		close(stop)
		return <-done
	}
}

// adopt adds new descendants, and forgets those that have ended. An orphan stays in the family.
func adopt(family map[int32]*process.Process) {
	for pid, p := range family {
		if running, _ := p.IsRunning(); !running {
			delete(family, pid)
		}
	}
	pids, _ := process.Pids() // there is another look soon
	for _, pid := range pids {
		parent, err := (&process.Process{Pid: pid}).Ppid()
		if err == nil && family[pid] == nil && (int(parent) == os.Getpid() || family[parent] != nil) {
			if p, err := process.NewProcess(pid); err == nil {
				family[pid] = p
			}
		}
	}
}

// kill first compares the time of starting, as the number may be another process's by now.
func kill(p *process.Process) {
	if running, _ := p.IsRunning(); running {
		_ = p.Kill() // fails only if it has just ended
	}
}
