package bridge

import (
	"cmp"
	"net"
	"syscall"
	"unsafe"
)

// unsent returns how many bytes the real kernel has yet to deliver. It does
// without x/sys, which a learner's module need not have.
func unsent(conn *net.TCPConn) (int, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var n int32
	controlErr := raw.Control(func(fd uintptr) {
		if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, fd, syscall.TIOCOUTQ, uintptr(unsafe.Pointer(&n))); errno != 0 {
			err = errno
		}
	})
	return int(n), cmp.Or(controlErr, err)
}
