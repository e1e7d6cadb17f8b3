//go:build unix && !linux

package bridge

import (
	"net"
	"syscall"
)

// unsent fails, as the same request does on this system's own sockets.
func unsent(*net.TCPConn) (int, error) { return 0, syscall.ENOTTY }
