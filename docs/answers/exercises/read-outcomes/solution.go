//go:build !solution

package outcome

import (
	"errors"

	"golang.org/x/sys/unix"
)

// tryRead reads once from fd, a non-blocking socket, into buf.
func tryRead(fd int, buf []byte) ([]byte, outcome) {
	n, err := unix.Read(fd, buf)
	switch {
	case errors.Is(err, unix.EAGAIN):
		return nil, notYet
	case err != nil:
		return nil, failed
	case n == 0:
		return nil, endOfFile
	}
	return buf[:n], gotData
}
