//go:build darwin || dragonfly || freebsd || netbsd || openbsd || model

package poller

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

type kqueue struct {
	fd     int
	events [maxEvents]unix.Kevent_t
	fired  [maxEvents]Fired
}

func newKqueue() (Poller, error) {
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, fmt.Errorf("kqueue: %w", err)
	}
	unix.CloseOnExec(fd)
	return &kqueue{fd: fd}, nil
}

// Update changes each filter by itself, since kqueue watches reading and writing apart.
func (p *kqueue) Update(fd int, from, to Mask) error {
	if from != None && from&to == from {
		// Enabling what is enabled does nothing, but fails if a close has removed it.
		if err := p.change(fd, from, unix.EV_ENABLE); errors.Is(err, unix.ENOENT) {
			return ErrReplaced
		} else if err != nil {
			return err
		}
	}
	if err := p.change(fd, to&^from, unix.EV_ADD); err != nil {
		_ = p.change(fd, to&^from, unix.EV_DELETE) // leave nothing half added
		return err
	}
	return p.change(fd, from&^to, unix.EV_DELETE)
}

// change applies action to the filters that mask names, in one call.
func (p *kqueue) change(fd int, mask Mask, action int) error {
	var changes [2]unix.Kevent_t
	n := 0
	if mask&Readable != 0 {
		unix.SetKevent(&changes[n], fd, unix.EVFILT_READ, action)
		n++
	}
	if mask&Writable != 0 {
		unix.SetKevent(&changes[n], fd, unix.EVFILT_WRITE, action)
		n++
	}
	if n == 0 {
		return nil
	}
	_, err := unix.Kevent(p.fd, changes[:n], nil, nil)
	return err
}

func (p *kqueue) Wait(timeout time.Duration) ([]Fired, error) {
	n, err := unix.Kevent(p.fd, nil, p.events[:], timespec(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("kevent: %w", err)
	}
	// Sorting brings a descriptor's two events together, to be merged.
	events := p.events[:n]
	slices.SortFunc(events, func(a, b unix.Kevent_t) int { return cmp.Compare(a.Ident, b.Ident) })
	fired := p.fired[:0]
	for i, event := range events {
		if i == 0 || event.Ident != events[i-1].Ident {
			fired = append(fired, Fired{FD: int(event.Ident)})
		}
		if event.Filter == unix.EVFILT_READ {
			fired[len(fired)-1].Mask |= Readable
		} else {
			fired[len(fired)-1].Mask |= Writable
		}
	}
	return fired, nil
}

func (p *kqueue) Name() string { return "kqueue" }
func (p *kqueue) Close() error { return unix.Close(p.fd) }
