//nolint:revive // the names are those of x/sys, which documents them
package unix

import (
	"errors"
	"fmt"
	"sync"

	"eventloop/docs/kit/kernel"
)

// Constants for event ports. Not every host has the two errors, so they stand for near ones.
const (
	PORT_SOURCE_FD = 4
	ETIME, EBADFD  = ETIMEDOUT, EBADF
)

// An EventPort keeps its own record of the associations, as the real one does.
// So it too refuses to associate a descriptor twice, which the kernel allows.
type EventPort struct {
	fd      int
	mu      sync.Mutex
	cookies map[uintptr]any
}

type PortEvent struct {
	Cookie any
	Events int32
	Fd     uintptr
	Source uint16
}

func NewEventPort() (*EventPort, error) {
	fd, err := Current().PortCreate()
	if err != nil {
		return nil, err
	}
	return &EventPort{fd: fd, cookies: map[uintptr]any{}}, nil
}

func (p *EventPort) Close() error { return Close(p.fd) }

func (p *EventPort) FdIsWatched(fd uintptr) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, watched := p.cookies[fd]
	return watched
}

func (p *EventPort) AssociateFd(fd uintptr, events int, cookie any) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, watched := p.cookies[fd]; watched {
		return fmt.Errorf("descriptor %d is associated already", fd)
	}
	err := Current().PortAssociate(p.fd, int(fd), kernel.Events(events))
	if err == nil {
		p.cookies[fd] = cookie
	}
	return err
}

func (p *EventPort) DissociateFd(fd uintptr) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, watched := p.cookies[fd]; !watched {
		return fmt.Errorf("descriptor %d is not associated", fd)
	}
	err := Current().PortDissociate(p.fd, int(fd))
	if err == nil || errors.Is(err, ENOENT) {
		delete(p.cookies, fd)
	}
	return err
}

func (p *EventPort) Get(events []PortEvent, least int, timeout *Timespec) (int, error) {
	wait, err := timeout.duration()
	if err != nil || least <= 0 || least > len(events) {
		return 0, EINVAL
	}
	ready, err := Current().PortGet(p.fd, least, len(events), wait)
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, each := range ready {
		fd := uintptr(each.FD)
		events[i] = PortEvent{p.cookies[fd], int32(each.Events), fd, PORT_SOURCE_FD}
		delete(p.cookies, fd)
	}
	return len(ready), err
}
