package scene

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
)

// narrowLink gives a client small segments and a small receive buffer. Linux
// sizes the server's send buffer by the segment, so that it fills after some
// tens of kilobytes, where on loopback it would take megabytes.
//
// It also gives the client a loopback address of its own. Linux remembers how
// traffic between two addresses went, and after a load test on 127.0.0.1 it
// starts each connection there with a larger buffer.
func narrowLink(_, _ string, conn syscall.RawConn) error {
	return control(conn, func(fd int) error {
		return errors.Join(
			unix.Bind(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 71, 1}}),
			unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_MAXSEG, 1200),
			unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, 1), // raised to the least allowed
		)
	})
}

// allSent reports whether all that was written to conn has left its buffer.
func allSent(conn syscall.RawConn) (bool, error) {
	var unsent int
	err := control(conn, func(fd int) (err error) {
		unsent, err = unix.IoctlGetInt(fd, unix.SIOCOUTQNSD)
		return err
	})
	return unsent == 0, err
}

func control(conn syscall.RawConn, f func(fd int) error) error {
	var failed error
	err := conn.Control(func(fd uintptr) { failed = f(int(fd)) })
	return errors.Join(err, failed)
}
