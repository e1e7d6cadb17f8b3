//go:build !linux

package scene

import (
	"errors"
	"syscall"
)

func narrowLink(_, _ string, _ syscall.RawConn) error { return errors.ErrUnsupported }
func allSent(syscall.RawConn) (bool, error)           { return false, errors.ErrUnsupported }
