package kernel

import (
	"maps"
	"net/netip"
	"slices"
	"syscall"
)

// MaxBacklog caps the argument of Listen.
const MaxBacklog = 4096

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// Socket is socket(2), for TCP.
func (k *Kernel) Socket(ipv6 bool, flags int) (int, error) {
	s := k.newSocket()
	s.local = netip.AddrPortFrom(netip.IPv4Unspecified(), 0)
	if ipv6 {
		s.local = netip.AddrPortFrom(netip.IPv6Unspecified(), 0)
	}
	return k.create("socket", s, flags)
}

// onSocket is a whole call that is made on a TCP socket.
func (k *Kernel) onSocket(c *Call, body func(*file, *socket) error) error {
	return k.on(c, func(f *file) error {
		switch s := f.object.(type) {
		case *socket:
			return body(f, s)
		case *pairEnd:
			return syscall.EINVAL
		}
		return syscall.ENOTSOCK
	})
}

// Bind is bind(2).
func (k *Kernel) Bind(fd int, addr netip.AddrPort) error {
	return k.onSocket(&Call{Name: "bind", FD: fd, Op: addr.String()}, func(_ *file, s *socket) error { return s.bind(addr) })
}

func (s *socket) bind(addr netip.AddrPort) (err error) {
	k, release := s.k, func() {}
	switch {
	case addr.Addr().Is4() != s.local.Addr().Is4():
		return syscall.EAFNOSUPPORT
	case s.local.Port() != 0:
		return syscall.EINVAL
	case k.boundTo(addr) != nil:
		return syscall.EADDRINUSE
	case k.config.Reserve != nil:
		if addr, release, err = k.config.Reserve(addr); err != nil {
			return err
		}
	case addr.Port() == 0:
		addr = k.freePort(addr.Addr())
	}
	s.local, k.bound = addr, append(k.bound, s)
	s.unbind = func() {
		k.bound = without(k.bound, s)
		release()
	}
	return nil
}

func (k *Kernel) boundTo(addr netip.AddrPort) *socket {
	for _, s := range k.bound {
		ip := s.local.Addr()
		if s.local.Port() == addr.Port() && (ip == addr.Addr() || ip.IsUnspecified() || addr.Addr().IsUnspecified()) {
			return s
		}
	}
	return nil
}

func (k *Kernel) freePort(ip netip.Addr) netip.AddrPort {
	for {
		k.lastPort = max(k.lastPort+1, 40001)
		if addr := netip.AddrPortFrom(ip, k.lastPort); k.boundTo(addr) == nil {
			return addr
		}
	}
}

// Listen is listen(2).
func (k *Kernel) Listen(fd, backlog int) error {
	return k.onSocket(&Call{Name: "listen", FD: fd, Size: backlog}, func(_ *file, s *socket) error {
		if s.peer != nil {
			return syscall.EINVAL
		} else if s.local.Port() == 0 {
			if err := s.bind(s.local); err != nil {
				return err
			}
		}
		if backlog < 0 || backlog > MaxBacklog {
			backlog = MaxBacklog
		}
		s.listening, s.maxBacklog = true, backlog+1 // Linux queues one more than it is asked to
		return nil
	})
}

func (s *socket) stopListening() {
	for _, queued := range s.backlog {
		if queued.connected() {
			queued.abort()
		}
	}
	s.listening, s.backlog = false, nil
	s.wake(anything)
}

// dial connects s to the listener at addr. The kernel does this by itself,
// which is why a client can connect and send before the server calls accept.
func (s *socket) dial(addr netip.AddrPort) error {
	listener := s.k.boundTo(addr)
	if listener == nil || !listener.listening {
		return syscall.ECONNREFUSED
	} else if len(listener.backlog) >= listener.maxBacklog {
		return syscall.EAGAIN
	}
	if s.local.Port() == 0 {
		s.local = s.k.freePort(loopback)
		if addr.Addr().Is6() {
			s.local = netip.AddrPortFrom(netip.IPv6Loopback(), s.local.Port())
		}
	}
	if addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(s.local.Addr(), addr.Port())
	}
	server := s.k.newSocket()
	server.values = maps.Clone(listener.values)
	server.receive.size, server.send.size = listener.receive.size, listener.send.size
	s.peer, s.remote = server, addr
	server.peer, server.local, server.remote = s, addr, s.local
	listener.backlog = append(listener.backlog, server)
	listener.wake(In | Urgent)
	return nil
}

// Connect is connect(2), to a listener of this same kernel.
func (k *Kernel) Connect(fd int, addr netip.AddrPort) error {
	return k.onSocket(&Call{Name: "connect", FD: fd, Op: addr.String()}, func(f *file, s *socket) error {
		if s.peer != nil || s.listening {
			return syscall.EISCONN
		}
		err := s.dial(addr)
		if isAgain(err) {
			err = syscall.ETIMEDOUT // a real client would try again for two minutes first
		}
		if !f.nonblocking {
			return err
		}
		s.err, s.readShut, s.writeShut = err, err != nil, err != nil
		s.wake(anything)
		return syscall.EINPROGRESS
	})
}

// Accept is accept4(2). It also returns the client's address.
func (k *Kernel) Accept(fd, flags int) (accepted int, from netip.AddrPort, err error) {
	c := &Call{Name: "accept", FD: fd}
	accepted, err = k.call(c, func() (accepted int, err error) {
		f, err := k.file(fd)
		if err != nil {
			return 0, err
		}
		err = k.block(c, f, 0, func() (err error) {
			if accepted, err = k.free(0); err != nil {
				return err // even if nobody is queued; and whoever is, stays queued
			}
			s, isTCP := f.object.(*socket)
			if _, isSocket := f.object.(anySocket); !isSocket {
				return syscall.ENOTSOCK
			} else if !isTCP || !s.listening {
				return syscall.EINVAL
			} else if len(s.backlog) == 0 {
				return syscall.EAGAIN
			}
			next := s.backlog[0]
			s.backlog = slices.Delete(s.backlog, 0, 1)
			k.place(accepted, k.newFile(next, flags), flags)
			from, c.Client = next.remote, clientOf(next)
			return nil
		})
		return accepted, err
	})
	return accepted, from, err
}

// Address is getsockname(2), or for the peer's address getpeername(2).
func (k *Kernel) Address(fd int, ofPeer bool) (addr netip.AddrPort, err error) {
	c := &Call{Name: "getsockname", FD: fd}
	if ofPeer {
		c.Name = "getpeername"
	}
	err = k.onSocket(c, func(_ *file, s *socket) error {
		if addr = s.local; ofPeer {
			if addr = s.remote; !s.connected() {
				return syscall.ENOTCONN
			}
		}
		return nil
	})
	return addr, err
}
