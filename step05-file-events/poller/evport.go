//go:build solaris || model

package poller

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// evport waits on an event port, as illumos and Solaris have. A port forgets a
// descriptor as soon as it has reported it. So we remember what each is watched
// for, and associate those that fired again before the next wait.
type evport struct {
	port    *unix.EventPort
	watched map[int]watch
	events  [maxEvents]unix.PortEvent
	fired   []Fired
}

type watch struct {
	mask  Mask
	inode uint64 // which file the number stood for when it was added
}

func newEvport() (Poller, error) {
	port, err := unix.NewEventPort()
	if err != nil {
		return nil, fmt.Errorf("port_create: %w", err)
	}
	return &evport{port: port, watched: map[int]watch{}}, nil
}

func (p *evport) Update(fd int, from, to Mask) error {
	w := watch{to, p.watched[fd].inode}
	if from&to == from { // it takes nothing away
		var file unix.Stat_t
		if err := unix.Fstat(fd, &file); err != nil {
			return err
		} else if from != None && file.Ino != w.inode {
			return ErrReplaced
		}
		w.inode = file.Ino
	}
	if p.port.FdIsWatched(uintptr(fd)) { // EventPort will not change an association in place
		_ = p.port.DissociateFd(uintptr(fd)) // it fails if fd was closed, which ended the association
	}
	if to == None {
		delete(p.watched, fd)
		return nil
	}
	err := p.associate(fd, to)
	if err == nil {
		p.watched[fd] = w
	} else if from != None {
		_ = p.associate(fd, from) // put back what there was, if we can
	}
	return err
}

func (p *evport) associate(fd int, mask Mask) error {
	events := 0
	if mask&Readable != 0 {
		events |= unix.POLLIN
	}
	if mask&Writable != 0 {
		events |= unix.POLLOUT
	}
	return p.port.AssociateFd(uintptr(fd), events, nil)
}

func (p *evport) Wait(timeout time.Duration) ([]Fired, error) {
	// Not sooner: before its callback has read it, a descriptor would fire at once.
	for _, last := range p.fired {
		if w, ok := p.watched[last.FD]; ok && !p.port.FdIsWatched(uintptr(last.FD)) {
			// One that has been closed is forgotten, as epoll would forget it.
			if err := p.associate(last.FD, w.mask); err != nil && !errors.Is(err, unix.EBADFD) {
				return nil, fmt.Errorf("port_associate: %w", err)
			}
		}
	}
	p.fired = p.fired[:0]
	n, err := p.port.Get(p.events[:], 1, timespec(timeout))
	if err != nil && !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.ETIME) { // events may come with ETIME
		return nil, fmt.Errorf("port_getn: %w", err)
	}
	const broken = unix.POLLERR | unix.POLLHUP
	for _, event := range p.events[:n] {
		fired := Fired{FD: int(event.Fd)}
		if event.Events&(unix.POLLIN|broken) != 0 {
			fired.Mask |= Readable
		}
		if event.Events&(unix.POLLOUT|broken) != 0 {
			fired.Mask |= Writable
		}
		p.fired = append(p.fired, fired)
	}
	return p.fired, nil
}

func (p *evport) Name() string { return "evport" }
func (p *evport) Close() error { return p.port.Close() }
