package sock

import "golang.org/x/sys/unix"

// Delivered reports whether the peer has acknowledged all that was written to fd.
// Until then, closing fd can lose bytes: if the peer sends anything more, the
// kernel resets the connection and throws away what it has not yet sent.
//
// Only Linux answers this request for a socket. Elsewhere the result is false.
func Delivered(fd int) bool {
	waiting, err := unix.IoctlGetInt(fd, unix.TIOCOUTQ)
	return err == nil && waiting == 0
}
