package proc

import (
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func groupAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// CPUTime returns the user and system time that a process has used, to the
// nanosecond: /proc counts only in hundredths of a second.
func CPUTime(pid int) (time.Duration, error) {
	// The clock that clock_getcpuclockid(3) would name.
	const schedulerClock = 2
	clock := int32(^pid<<3 | schedulerClock)
	var ts unix.Timespec
	if err := unix.ClockGettime(clock, &ts); err != nil {
		return 0, fmt.Errorf("CPU time of process %d: %w", pid, err)
	}
	return time.Duration(ts.Nano()), nil
}
