//go:build darwin || freebsd

package main

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// This poller has been cross-compiled, but no Mac or BSD has run it.
type poller struct {
	fd     int
	answer [128]unix.Kevent_t
	events []event
}

func newPoller() (*poller, error) {
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, fmt.Errorf("kqueue: %w", err)
	}
	return &poller{fd: fd}, nil
}

// update changes what fd is watched for. Kqueue keeps reading and writing apart.
func (p *poller) update(fd int, from, to mask) error {
	toggle := func(bit mask, filter int) error {
		switch {
		case from&bit == to&bit:
			return nil
		case to&bit != 0:
			return p.change(fd, filter, unix.EV_ADD)
		}
		return p.change(fd, filter, unix.EV_DELETE)
	}
	return errors.Join(toggle(readable, unix.EVFILT_READ), toggle(writable, unix.EVFILT_WRITE))
}

func (p *poller) change(fd, filter, action int) error {
	changes := make([]unix.Kevent_t, 1)
	unix.SetKevent(&changes[0], fd, filter, action)
	_, err := unix.Kevent(p.fd, changes, nil, nil)
	return err
}

// wait sleeps until a descriptor is ready, a signal comes or the time is up.
func (p *poller) wait(timeout time.Duration) ([]event, error) {
	var limit *unix.Timespec
	if timeout != forever {
		limit = new(unix.NsecToTimespec(timeout.Nanoseconds()))
	}
	n, err := unix.Kevent(p.fd, nil, p.answer[:], limit)
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("kevent: %w", err)
	}
	p.events = p.events[:0]
	for _, a := range p.answer[:n] {
		e := event{fd: int(a.Ident), ready: readable}
		if a.Filter == unix.EVFILT_WRITE {
			e.ready = writable
		}
		p.events = append(p.events, e)
	}
	return p.events, nil
}
