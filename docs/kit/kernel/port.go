package kernel

import (
	"syscall"
	"time"
)

// A port is an event port, and follows port_associate(3C) and port_get(3C) in
// the manual of illumos. An association sends one event. The event says what
// was true when it was sent, and fetching it ends the association.
type port struct{ epoll }

func (p *port) ready() Events { return when(len(p.readyList) > 0, In) }

// PortCreate is port_create(3C).
func (k *Kernel) PortCreate() (int, error) { return k.create("port_create", &port{newEpoll()}, 0) }

// onPort is a whole call that is about one descriptor's association.
func (k *Kernel) onPort(c *Call, body func(*port, itemKey) error) error {
	return k.on(c, func(self *file) error {
		f, err := k.file(c.Watch[0].FD)
		p, ok := self.object.(*port)
		if err != nil || !ok || reaches(f.object, &p.epoll) {
			return syscall.EBADF
		}
		return body(p, itemKey{fd: c.Watch[0].FD, file: f})
	})
}

// PortAssociate is port_associate(3C), for a descriptor.
func (k *Kernel) PortAssociate(portFD, fd int, events Events) error {
	c := &Call{Name: "port_associate", FD: portFD, Watch: []Event{{fd, events}}}
	return k.onPort(c, func(p *port, key itemKey) error {
		if old := p.interests[key]; old != nil {
			p.remove(old)
		}
		it := p.addForDescriptor(key)
		it.events = events | unasked
		it.wake = func(Events) {
			if !it.listed {
				it.sent = it.file.ready() & it.events
				p.notice(it, it.sent)
			}
		}
		it.wake(anything) // it may be ready already
		return nil
	})
}

// PortDissociate is port_dissociate(3C). It takes back an event that has not been fetched.
func (k *Kernel) PortDissociate(portFD, fd int) error {
	c := &Call{Name: "port_dissociate", FD: portFD, Watch: []Event{{FD: fd}}}
	return k.onPort(c, func(p *port, key itemKey) error {
		it := p.interests[key]
		if it == nil {
			return syscall.ENOENT
		}
		p.remove(it)
		return nil
	})
}

// PortGet is port_getn(3C). If the timeout passes before there are least
// events, it returns those that there are, and ETIMEDOUT.
func (k *Kernel) PortGet(portFD, least, most int, timeout time.Duration) ([]Event, error) {
	c := &Call{Name: "port_getn", FD: portFD, Size: most, Waits: true, Timeout: timeout}
	_, err := k.call(c, func() (int, error) {
		f, p, err := lookup[*port](k, portFD, syscall.EBADF)
		if err != nil {
			return 0, err
		} else if err := k.await(c, func() bool { return len(p.readyList) >= least }, f); err != nil {
			return 0, err
		}
		for len(p.readyList) > 0 && len(c.Ready) < max(c.room(), least) {
			it := p.readyList[0]
			c.Ready = append(c.Ready, Event{it.fd, it.sent})
			p.remove(it)
		}
		if len(c.Ready) < least {
			return 0, syscall.ETIMEDOUT
		}
		return len(c.Ready), nil
	})
	return c.Ready, err
}
