//go:build linux

package poller

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

var backends = []backend{{"epoll", newEpoll}, {"select", newSelect}}

type epoll struct {
	fd     int
	events [maxEvents]unix.EpollEvent
	fired  [maxEvents]Fired
}

func newEpoll() (Poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("epoll_create1: %w", err)
	}
	return &epoll{fd: fd}, nil
}

func (p *epoll) Update(fd int, from, to Mask) error {
	op := unix.EPOLL_CTL_MOD
	if from == None {
		op = unix.EPOLL_CTL_ADD
	} else if to == None {
		op = unix.EPOLL_CTL_DEL
	}
	event := unix.EpollEvent{Fd: int32(fd)}
	if to&Readable != 0 {
		event.Events |= unix.EPOLLIN
	}
	if to&Writable != 0 {
		event.Events |= unix.EPOLLOUT
	}
	return explain(unix.EpollCtl(p.fd, op, fd, &event))
}

func explain(err error) error {
	switch {
	case errors.Is(err, unix.ENOENT): // the kernel forgets a file when it is closed
		return ErrReplaced
	case errors.Is(err, unix.EPERM):
		return fmt.Errorf("epoll refuses a regular file, a folder or /dev/null, "+
			"as they never say EAGAIN; use a goroutine for it: %w", err)
	}
	return err
}

func (p *epoll) Wait(timeout time.Duration) ([]Fired, error) {
	n, err := unix.EpollWait(p.fd, p.events[:], Milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("epoll_wait: %w", err)
	}
	// These two come unasked, and keep coming until a callback deals with them.
	const broken = unix.EPOLLERR | unix.EPOLLHUP
	for i, event := range p.events[:n] {
		p.fired[i] = Fired{FD: int(event.Fd)}
		if event.Events&(unix.EPOLLIN|broken) != 0 {
			p.fired[i].Mask |= Readable
		}
		if event.Events&(unix.EPOLLOUT|broken) != 0 {
			p.fired[i].Mask |= Writable
		}
	}
	return p.fired[:n], nil
}

func (p *epoll) Name() string { return "epoll" }
func (p *epoll) Close() error { return unix.Close(p.fd) }
