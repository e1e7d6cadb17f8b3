package main

import (
	"context"
	"errors"
	"net"
	"net/netip"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
)

// lookUp finds the server's addresses. That can take seconds, so it is a job
// for a goroutine.
func (p *proxy) lookUp(t *tunnel) {
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), p.timeout)
		defer cancel()
		addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", p.host)
		_ = p.loop.Post(func() { // a closed loop has no tunnels
			if p.tunnels[t] { // else it has timed out meanwhile
				p.connect(t, addrs, err)
			}
		})
	}()
}

// connect tries the first address. If there is none left, it gives up with why.
func (p *proxy) connect(t *tunnel, addrs []netip.Addr, why error) {
	p.release(t.server) // the last attempt, if any
	if t.server = -1; len(addrs) == 0 {
		p.abort(t, why)
		return
	}
	err := p.begin(t, addrs[0], func(fd int) {
		if err := outcome(fd); err != nil {
			p.connect(t, addrs[1:], err)
		} else {
			p.open(t)
		}
	})
	if err != nil {
		p.connect(t, addrs[1:], err)
	}
}

// begin starts to connect, and has done called when that succeeds or fails.
func (p *proxy) begin(t *tunnel, addr netip.Addr, done func(fd int)) error {
	fd, sockaddr, err := sock.Socket(netip.AddrPortFrom(addr, p.port))
	if err != nil {
		return err
	}
	t.server = fd
	if err := unix.SetNonblock(fd, true); err != nil {
		return err
	}
	if err := unix.Connect(fd, sockaddr); err != nil && !errors.Is(err, unix.EINPROGRESS) {
		return err
	}
	return p.loop.AddFileEvent(fd, ae.Writable, done)
}

// outcome asks a socket that has become writable whether it is connected.
func outcome(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return unix.Errno(errno)
	}
	return err
}
