package proc

import (
	"math"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// RSS returns the bytes of memory that a process has resident.
func RSS(pid int) (uint64, error) {
	memory, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	if err != nil {
		return 0, err
	}
	return memory.RSS, nil
}

// Threads returns how many OS threads a process has.
func Threads(pid int) (int, error) {
	n, err := (&process.Process{Pid: int32(pid)}).NumThreads()
	return int(n), err
}

// Descriptors returns how many descriptors a process has open.
func Descriptors(pid int) (int, error) {
	n, err := (&process.Process{Pid: int32(pid)}).NumFDs()
	return int(n), err
}

// ConnectionRoom returns how many connections the descriptor limit leaves
// room for, in this process or in a Go server that it starts.
func ConnectionRoom() (int, error) {
	const spare = 64 // standard streams, listeners, pollers, pipes to children
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return 0, err
	}
	return max(0, int(min(limit.Cur, math.MaxInt32))-spare), nil
}
