package main

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

// maxThreads stays well short of what kernels and containers usually allow,
// because the Go runtime aborts when it is refused a thread.
const maxThreads = 1024

func serveThreads(ln *sock.Listener) error {
	slots := make(chan struct{}, threadLimit())
	for {
		fd, err := ln.Accept()
		if err != nil {
			return fmt.Errorf("accept: %w", err)
		}
		select {
		case slots <- struct{}{}:
			go func() {
				runtime.LockOSThread() // this thread is ours, and ends when we do
				echo(fd)
				<-slots
			}()
		default:
			ln.TurnAway(fd, fmt.Errorf("all %d threads are in use", cap(slots)))
		}
	}
}

// threadLimit leaves half of `ulimit -u` to the user's other programs.
func threadLimit() int {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NPROC, &limit); err != nil {
		return maxThreads
	}
	return int(min(limit.Cur/2, maxThreads))
}
