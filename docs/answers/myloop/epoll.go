//go:build linux

package main

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

type poller struct {
	fd     int
	answer [128]unix.EpollEvent
	events []event
}

func newPoller() (*poller, error) {
	fd, err := unix.EpollCreate1(0)
	if err != nil {
		return nil, fmt.Errorf("epoll_create1: %w", err)
	}
	return &poller{fd: fd}, nil
}

// update changes what fd is watched for.
func (p *poller) update(fd int, from, to mask) error {
	op := unix.EPOLL_CTL_MOD
	if from == 0 {
		op = unix.EPOLL_CTL_ADD
	} else if to == 0 {
		op = unix.EPOLL_CTL_DEL
	}
	interest := unix.EpollEvent{Fd: int32(fd)}
	if to&readable != 0 {
		interest.Events |= unix.EPOLLIN
	}
	if to&writable != 0 {
		interest.Events |= unix.EPOLLOUT
	}
	return unix.EpollCtl(p.fd, op, fd, &interest)
}

// wait sleeps until a descriptor is ready, a signal comes or the time is up.
func (p *poller) wait(timeout time.Duration) ([]event, error) {
	ms := -1
	if timeout != forever {
		// Round up, or the loop would spin through the last millisecond.
		ms = int((timeout + time.Millisecond - 1).Milliseconds())
	}
	n, err := unix.EpollWait(p.fd, p.answer[:], ms)
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("epoll_wait: %w", err)
	}
	p.events = p.events[:0]
	for _, a := range p.answer[:n] {
		const broken = unix.EPOLLERR | unix.EPOLLHUP // a read or write will say more
		e := event{fd: int(a.Fd)}
		if a.Events&(unix.EPOLLIN|broken) != 0 {
			e.ready |= readable
		}
		if a.Events&(unix.EPOLLOUT|broken) != 0 {
			e.ready |= writable
		}
		p.events = append(p.events, e)
	}
	return p.events, nil
}
