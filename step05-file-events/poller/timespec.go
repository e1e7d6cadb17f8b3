//go:build !linux || model

package poller

import (
	"time"

	"golang.org/x/sys/unix"
)

// timespec turns a timeout into the kind that kqueue and event ports take.
func timespec(timeout time.Duration) *unix.Timespec {
	if timeout < 0 {
		return nil
	}
	exact := unix.NsecToTimespec(int64(min(timeout, maxWait)))
	return &exact
}
