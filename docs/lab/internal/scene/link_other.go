//go:build !linux

package scene

import (
	"errors"
	"net"
	"syscall"
)

func narrowLink(_, _ string, _ syscall.RawConn) error { return errors.ErrUnsupported }
func allSent(*net.TCPConn) (bool, error)              { return false, errors.ErrUnsupported }
