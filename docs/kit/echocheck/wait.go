package echocheck

import (
	"errors"
	"os"
	"time"
)

// Patience is spent a slice at a time. So when this process is paused, or is
// kept from the CPU, the server is blamed for one slice of that at most.
const slice = 250 * time.Millisecond

// Soon reports whether done comes true within patience.
func Soon(patience time.Duration, done func() bool) bool {
	for last := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if patience <= 0 {
			return false
		}
		patience -= min(time.Since(last), slice)
		last = time.Now()
	}
	return true
}

// patiently reads or writes, until a byte has moved or patience is spent.
func patiently(patience time.Duration, setDeadline func(time.Time) error,
	move func([]byte) (int, error), data []byte,
) (int, error) {
	for ; patience > 0; patience -= slice {
		if err := setDeadline(time.Now().Add(min(patience, slice))); err != nil {
			return 0, err
		}
		n, err := move(data)
		if late := errors.Is(err, os.ErrDeadlineExceeded); !late || n > 0 {
			_ = setDeadline(time.Time{}) // for a caller that goes on with plain Read or Write
			if late {
				err = nil
			}
			return n, err
		}
	}
	return 0, ErrHung
}
