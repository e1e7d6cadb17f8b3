package kernel

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
)

// anySocket is what TCP sockets and socket pairs have in common.
type anySocket interface {
	object
	shutdown(read, write bool) error
	takeError() error
	buffers() (receive, send *buffer)
	settings() *options
}

func (s *socket) buffers() (receive, send *buffer) { return &s.receive, &s.send }

// An Option is a socket option, by Linux's numbers.
type Option struct{ Level, Name int }

// The options that the model acts on. Any other is only remembered.
var (
	ReuseAddress  = Option{1, 2} // the bridge passes it on
	PendingError  = Option{1, 4}
	SendBuffer    = Option{1, 7}
	ReceiveBuffer = Option{1, 8}
	Linger        = Option{1, 13} // in seconds, or negative for off; 0 makes close reset
)

func (o Option) String() string { return fmt.Sprintf("%d/%d", o.Level, o.Name) }

type options struct{ values map[Option]int }

func (o *options) settings() *options { return o }

func (k *Kernel) onAnySocket(c *Call, body func(anySocket) error) error {
	return k.on(c, func(f *file) error {
		if s, ok := f.object.(anySocket); ok {
			return body(s)
		}
		return syscall.ENOTSOCK
	})
}

// Shutdown is shutdown(2). How is 0 for reading, 1 for writing and 2 for both.
func (k *Kernel) Shutdown(fd, how int) error {
	name, known := map[int]string{0: "SHUT_RD", 1: "SHUT_WR", 2: "SHUT_RDWR"}[how]
	return k.onAnySocket(&Call{Name: "shutdown", FD: fd, Op: name}, func(s anySocket) error {
		if !known {
			return syscall.EINVAL
		}
		return s.shutdown(how != 1, how != 0)
	})
}

// SetOption is setsockopt(2).
func (k *Kernel) SetOption(fd int, option Option, value int) error {
	return k.onAnySocket(&Call{Name: "setsockopt", FD: fd, Op: fmt.Sprint(option, "=", value)}, func(s anySocket) error {
		if _, tcp := s.(*socket); tcp && !slices.Contains([]int{0, 1, 6, 41}, option.Level) { // IP, socket, TCP and IPv6
			return syscall.ENOPROTOOPT
		}
		size := 2 * min(max(value, 1024), 208<<10) // Linux doubles it too, within limits
		switch receive, send := s.buffers(); option {
		case PendingError:
			return syscall.ENOPROTOOPT
		case SendBuffer:
			send.size = size
		case ReceiveBuffer:
			receive.size = size
		}
		if s.settings().values == nil {
			s.settings().values = map[Option]int{}
		}
		s.settings().values[option] = value
		return nil
	})
}

// GetOption is getsockopt(2).
func (k *Kernel) GetOption(fd int, option Option) (value int, err error) {
	err = k.onAnySocket(&Call{Name: "getsockopt", FD: fd, Op: option.String()}, func(s anySocket) error {
		switch receive, send := s.buffers(); option {
		case PendingError:
			value = number(s.takeError())
		case SendBuffer:
			value = send.size
		case ReceiveBuffer:
			value = receive.size
		default:
			value = s.settings().values[option]
		}
		return nil
	})
	return value, err
}

// number returns an error's number, or 0 for nil.
func number(err error) int {
	errno, _ := errors.AsType[syscall.Errno](err)
	return int(errno)
}

// Queued is ioctl(2), to learn how many bytes a socket has yet to deliver
// (TIOCOUTQ), or else how many are waiting to be read (FIONREAD).
func (k *Kernel) Queued(fd int, outgoing bool) (int, error) {
	c := &Call{Name: "ioctl", FD: fd, Op: "FIONREAD"}
	if outgoing {
		c.Op = "TIOCOUTQ"
	}
	return k.call(c, func() (int, error) {
		_, s, err := lookup[anySocket](k, fd, syscall.ENOTTY)
		if err != nil {
			return 0, err
		}
		receive, send := s.buffers()
		if outgoing {
			return len(send.data), nil
		}
		return len(receive.data), nil
	})
}
