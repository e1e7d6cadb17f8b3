//go:build darwin

package sock

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const tcpKeepIdle = unix.TCP_KEEPALIVE

// accept is accept(2), for a socket that no child process will inherit. macOS
// has no accept4, so it takes two calls, and a lock like the one in Socket.
func accept(listener int) (int, error) {
	// To sleep while holding that lock would stop every child from starting.
	if flags, err := unix.FcntlInt(uintptr(listener), unix.F_GETFL, 0); err != nil {
		return -1, err
	} else if flags&unix.O_NONBLOCK == 0 {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}, -1); err != nil {
			return -1, err
		}
	}
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, _, err := unix.Accept(listener)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	return fd, err
}
