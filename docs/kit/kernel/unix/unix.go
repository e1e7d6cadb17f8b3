// Package unix has the names and signatures of golang.org/x/sys/unix, for the
// calls that the model kernel serves. It only translates. Constants have the
// values that they have on Linux, but errors and signals are the host's own,
// so they compare equal to those of packages syscall and os.
//
//nolint:revive // the names are those of x/sys, which documents them
package unix

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"

	"eventloop/docs/kit/kernel"
)

var (
	chosen atomic.Pointer[kernel.Kernel]
	usual  = sync.OnceValue(boot)
)

// Use sends every later call to k. For nil, or until it is called, calls go to
// a kernel that is bridged to the real machine.
func Use(k *kernel.Kernel) { chosen.Store(k) }

// Current returns the kernel that calls go to.
func Current() *kernel.Kernel {
	if k := chosen.Load(); k != nil {
		return k
	}
	return usual()
}

// Flags and commands for descriptors.
const (
	Stdin, Stdout, Stderr = 0, 1, 2

	O_RDONLY, O_WRONLY, O_RDWR         = 0, 1, 2
	O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0x40, 0x80, 0x200, 0x400
	O_NONBLOCK, O_CLOEXEC              = kernel.NonBlocking, kernel.CloseOnExec

	F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL = 0, 1, 2, 3, 4
	F_DUPFD_CLOEXEC                             = 0x406
	FD_CLOEXEC                                  = 1

	EFD_SEMAPHORE, EFD_NONBLOCK, EFD_CLOEXEC = 1, O_NONBLOCK, O_CLOEXEC

	S_IFMT, S_IFIFO, S_IFCHR, S_IFDIR = 0xf000, 0x1000, 0x2000, 0x4000
	S_IFBLK, S_IFREG, S_IFSOCK        = 0x6000, 0x8000, 0xc000

	RLIMIT_NPROC, RLIMIT_NOFILE = 6, 7
	RLIM_INFINITY               = 1<<64 - 1
)

const newFlags = O_NONBLOCK | O_CLOEXEC

func Read(fd int, p []byte) (int, error)  { return Current().Read("read", fd, p, 0) }
func Write(fd int, p []byte) (int, error) { return Current().Write("write", fd, p, 0) }
func Close(fd int) error                  { return Current().Close(fd) }
func Dup(fd int) (int, error)             { return Current().Dup(fd, 0, 0) }
func Dup2(fd, to int) error               { return Current().Dup2(fd, to, 0) }
func SetNonblock(fd int, on bool) error   { return Current().SetNonBlocking(fd, on) }
func CloseOnExec(fd int)                  { _ = Current().SetCloseOnExec(fd, true) }
func Pipe(fds []int) error                { return Pipe2(fds, 0) }

func Open(path string, flags int, mode uint32) (int, error) { return Current().Open(path, flags, mode) }

func Writev(fd int, parts [][]byte) (int, error) {
	const mostParts = 1024
	if len(parts) > mostParts {
		return -1, EINVAL
	}
	return gather("writev", fd, parts, 0)
}

// gather writes parts as one. It joins only so much at a time, since a socket
// seldom takes more, and joining the rest at every call would be quadratic.
func gather(name string, fd int, parts [][]byte, flags int) (sent int, _ error) {
	const most = 256 << 10
	readers := make([]io.Reader, len(parts))
	for i, part := range parts {
		readers[i] = bytes.NewReader(part)
	}
	for rest := io.MultiReader(readers...); ; {
		piece, _ := io.ReadAll(io.LimitReader(rest, most)) // it cannot fail
		n, err := Current().Write(name, fd, piece, flags)
		if err != nil && sent == 0 {
			return n, err
		} else if sent += max(n, 0); n < most {
			return sent, nil
		}
	}
}

func Readv(fd int, parts [][]byte) (int, error) {
	all := bytes.Join(parts, nil)
	n, err := Current().Read("readv", fd, all, 0)
	all = all[:max(n, 0)]
	for _, part := range parts {
		all = all[copy(part, all):]
	}
	return n, err
}

func Dup3(fd, to, flags int) error {
	if fd == to || flags&^O_CLOEXEC != 0 {
		return EINVAL
	}
	return Current().Dup2(fd, to, flags)
}

func Pipe2(fds []int, flags int) error {
	if len(fds) != 2 || flags&^newFlags != 0 {
		return EINVAL
	}
	ends, err := Current().Pipe(flags)
	if err == nil {
		copy(fds, ends[:])
	}
	return err
}

func Eventfd(count uint, flags int) (int, error) {
	if flags&^(newFlags|EFD_SEMAPHORE) != 0 {
		return -1, EINVAL
	}
	return Current().Eventfd(uint64(count), flags&EFD_SEMAPHORE != 0, flags)
}

func FcntlInt(descriptor uintptr, command, arg int) (result int, err error) {
	switch k, fd := Current(), int(descriptor); command {
	case F_DUPFD:
		return k.Dup(fd, arg, 0)
	case F_DUPFD_CLOEXEC:
		return k.Dup(fd, arg, O_CLOEXEC)
	case F_GETFD:
		result, err = k.Flags(fd)
		result = min(result&O_CLOEXEC, FD_CLOEXEC)
	case F_GETFL:
		result, err = k.Flags(fd)
		result = result&O_NONBLOCK | O_RDWR
	case F_SETFD:
		err = k.SetCloseOnExec(fd, arg&FD_CLOEXEC != 0)
	case F_SETFL:
		err = k.SetNonBlocking(fd, arg&O_NONBLOCK != 0)
	default:
		err = EINVAL
	}
	if err != nil {
		return -1, err
	}
	return result, nil
}

// Stat_t has the fields that Fstat can fill.
type Stat_t struct {
	Dev, Ino uint64
	Mode     uint32
}

var fileTypes = map[kernel.Kind]uint32{
	kernel.KindSocket: S_IFSOCK, kernel.KindListener: S_IFSOCK, kernel.KindConnection: S_IFSOCK, kernel.KindPair: S_IFSOCK,
	kernel.KindPipeReader: S_IFIFO, kernel.KindPipeWriter: S_IFIFO,
	kernel.KindTerminal: S_IFCHR, kernel.KindNull: S_IFCHR, kernel.KindFile: S_IFREG,
}

func Fstat(fd int, stat *Stat_t) error {
	kind, inode, err := Current().Stat(fd)
	if err == nil {
		*stat = Stat_t{Ino: uint64(inode), Mode: fileTypes[kind] | 0o600}
	}
	return err
}

type Rlimit struct{ Cur, Max uint64 }

// Getrlimit knows one limit, on descriptors. It has no separate hard limit.
func Getrlimit(resource int, limit *Rlimit) error {
	*limit = Rlimit{RLIM_INFINITY, RLIM_INFINITY}
	if resource == RLIMIT_NOFILE {
		limit.Cur = uint64(Current().Limit())
		limit.Max = limit.Cur
	}
	return nil
}

func Setrlimit(resource int, limit *Rlimit) error {
	if resource != RLIMIT_NOFILE || limit.Cur > limit.Max {
		return EINVAL
	}
	Current().SetLimit(int(min(limit.Cur, 1<<20)))
	return nil
}
