//go:build darwin || freebsd

package poller

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// The kqueue back end has been cross-compiled but never run, so the default
// is select, whose code the Linux tests cover.
var backends = []backend{{"select", newSelect}, {"kqueue", newKqueue}}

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

// Update makes two changes, since kqueue watches reading and writing apart.
func (p *kqueue) Update(fd int, from, to Mask) error {
	if err := p.change(fd, unix.EVFILT_READ, from&Readable, to&Readable); err != nil {
		return err
	}
	err := p.change(fd, unix.EVFILT_WRITE, from&Writable, to&Writable)
	if err != nil && from&Readable == None {
		_ = p.change(fd, unix.EVFILT_READ, to&Readable, None) // leave nothing half added
	}
	return err
}

func (p *kqueue) change(fd, filter int, from, to Mask) error {
	if from == to {
		return nil
	}
	action := unix.EV_ADD
	if to == None {
		action = unix.EV_DELETE
	}
	var change [1]unix.Kevent_t
	unix.SetKevent(&change[0], fd, filter, action)
	_, err := unix.Kevent(p.fd, change[:], nil, nil)
	return err
}

func (p *kqueue) Wait(timeout time.Duration) ([]Fired, error) {
	var ts *unix.Timespec
	if timeout >= 0 {
		exact := unix.NsecToTimespec(int64(min(timeout, maxWait)))
		ts = &exact
	}
	n, err := unix.Kevent(p.fd, nil, p.events[:], ts)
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
