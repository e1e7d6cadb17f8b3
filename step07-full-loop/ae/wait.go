package ae

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step05-file-events/poller"
)

// Wait sleeps, without a loop, until fd is ready for something in mask, and
// returns what. It returns None once the timeout has passed, which a negative
// one never does. Failure and hang-up count as ready.
func Wait(fd int, mask Mask, timeout time.Duration) (Mask, error) {
	if fd < 0 { // poll would ignore it, and sleep
		return None, fmt.Errorf("poll descriptor %d: %w", fd, unix.EBADF)
	}
	watch := [1]unix.PollFd{{Fd: int32(fd)}}
	if mask&Readable != 0 {
		watch[0].Events |= unix.POLLIN
	}
	if mask&Writable != 0 {
		watch[0].Events |= unix.POLLOUT
	}
	for start, left := time.Now(), timeout; ; {
		n, err := unix.Poll(watch[:], poller.Milliseconds(left))
		switch {
		case err != nil && !errors.Is(err, unix.EINTR):
			return None, fmt.Errorf("poll: %w", err)
		case watch[0].Revents&unix.POLLNVAL != 0:
			return None, fmt.Errorf("poll descriptor %d: %w", fd, unix.EBADF)
		case n > 0:
			return mask & readiness(watch[0].Revents), nil
		case timeout >= 0:
			if left = timeout - time.Since(start); left <= 0 {
				return None, nil
			}
		}
	}
}

func readiness(events int16) (mask Mask) {
	const broken = unix.POLLERR | unix.POLLHUP
	if events&(unix.POLLIN|broken) != 0 {
		mask |= Readable
	}
	if events&(unix.POLLOUT|broken) != 0 {
		mask |= Writable
	}
	return mask
}
