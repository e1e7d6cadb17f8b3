package scene

import (
	"errors"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// narrowLink gives a client small segments and a small receive buffer. Linux
// sizes the server's send buffer by the segment, so that it fills after some
// tens of kilobytes, where on loopback it would take megabytes.
func narrowLink(_, _ string, conn syscall.RawConn) error {
	var failed error
	err := conn.Control(func(fd uintptr) {
		failed = errors.Join(
			unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_MAXSEG, 536),
			unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVBUF, 2048),
		)
	})
	return errors.Join(err, failed)
}

// allSent reports whether all that was written to conn has left its buffer.
func allSent(conn *net.TCPConn) (bool, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return false, err
	}
	var unsent int
	var failed error
	err = raw.Control(func(fd uintptr) { unsent, failed = unix.IoctlGetInt(int(fd), unix.SIOCOUTQNSD) })
	return unsent == 0, errors.Join(err, failed)
}
