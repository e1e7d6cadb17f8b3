//nolint:revive // the names are those of x/sys, which documents them
package unix

// The names in the files called host*.go are the real system's own.

import (
	"os"
	"syscall"
)

type (
	Errno  = syscall.Errno
	Signal = syscall.Signal
)

// ForkLock is for a file whose import of syscall has been pointed here.
var ForkLock = &syscall.ForkLock

// The errors.
const (
	EACCES          = syscall.EACCES
	EADDRINUSE      = syscall.EADDRINUSE
	EADDRNOTAVAIL   = syscall.EADDRNOTAVAIL
	EAFNOSUPPORT    = syscall.EAFNOSUPPORT
	EAGAIN          = syscall.EAGAIN
	EALREADY        = syscall.EALREADY
	EBADF           = syscall.EBADF
	ECONNABORTED    = syscall.ECONNABORTED
	ECONNREFUSED    = syscall.ECONNREFUSED
	ECONNRESET      = syscall.ECONNRESET
	EEXIST          = syscall.EEXIST
	EFAULT          = syscall.EFAULT
	EHOSTDOWN       = syscall.EHOSTDOWN
	EHOSTUNREACH    = syscall.EHOSTUNREACH
	EINPROGRESS     = syscall.EINPROGRESS
	EINTR           = syscall.EINTR
	EINVAL          = syscall.EINVAL
	EIO             = syscall.EIO
	EISCONN         = syscall.EISCONN
	ELOOP           = syscall.ELOOP
	EMFILE          = syscall.EMFILE
	EMSGSIZE        = syscall.EMSGSIZE
	ENETDOWN        = syscall.ENETDOWN
	ENETUNREACH     = syscall.ENETUNREACH
	ENFILE          = syscall.ENFILE
	ENOBUFS         = syscall.ENOBUFS
	ENOENT          = syscall.ENOENT
	ENOMEM          = syscall.ENOMEM
	ENOPROTOOPT     = syscall.ENOPROTOOPT
	ENOSPC          = syscall.ENOSPC
	ENOSYS          = syscall.ENOSYS
	ENOTCONN        = syscall.ENOTCONN
	ENOTSOCK        = syscall.ENOTSOCK
	ENOTSUP         = syscall.ENOTSUP
	EOPNOTSUPP      = syscall.EOPNOTSUPP
	EPERM           = syscall.EPERM
	EPIPE           = syscall.EPIPE
	EPROTO          = syscall.EPROTO
	EPROTONOSUPPORT = syscall.EPROTONOSUPPORT
	ETIMEDOUT       = syscall.ETIMEDOUT
	EWOULDBLOCK     = syscall.EWOULDBLOCK
)

// The signals that a browser's Go has too.
const SIGINT, SIGKILL, SIGQUIT, SIGTERM = syscall.SIGINT, syscall.SIGKILL, syscall.SIGQUIT, syscall.SIGTERM

func Getpid() int { return os.Getpid() }

// Gettid returns the process's ID: the model does not tell threads apart.
func Gettid() int { return os.Getpid() }

func Kill(pid int, signal Signal) error { return syscall.Kill(pid, signal) }

// Tgkill interrupts this process's waits, or sends another process the signal.
func Tgkill(pid, _ int, signal Signal) error {
	if pid != Getpid() {
		return Kill(pid, signal)
	}
	Current().Interrupt()
	return nil
}
