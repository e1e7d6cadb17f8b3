//go:build !solution

package outcome

import "golang.org/x/sys/unix"

// tryRead reads once from fd, a non-blocking socket, into buf.
func tryRead(fd int, buf []byte) ([]byte, outcome) {
	// TODO: the two results that this ignores tell the four outcomes apart.
	_, _ = unix.Read(fd, buf)
	return buf, gotData
}
