// Package sock opens a listening TCP socket and accepts its clients, using
// system calls alone. Every step shares it. Chapter 1 explains it.
package sock

import (
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"
)

// A Listener is a socket that clients connect to. It blocks until its owner
// sets O_NONBLOCK on FD. Use it from one goroutine.
type Listener struct {
	FD   int
	Addr netip.AddrPort // with the real port, even if port 0 was asked for

	spare    int // held back for when descriptors run out, or -1
	lastWarn time.Time
}

// Listen opens a socket on addr, which [ParseAddr] must understand.
func Listen(addr string, extra ...Option) (*Listener, error) {
	want, err := ParseAddr(addr)
	if err != nil {
		return nil, err
	}
	fd, sockaddr, err := Socket(want, extra...)
	if err != nil {
		return nil, err
	}
	l := &Listener{FD: fd, spare: -1}
	if err := l.open(sockaddr); err != nil {
		l.Close()
		return nil, fmt.Errorf("listen on %s: %w", want, err)
	}
	// Go opens descriptors for its own poller at its first timer, and aborts
	// if there are none left. Have that happen now, while there are.
	time.AfterFunc(time.Hour, func() {}).Stop()
	return l, nil
}

func (l *Listener) open(addr unix.Sockaddr) error {
	if err := unix.Bind(l.FD, addr); err != nil {
		return err
	}
	if err := unix.Listen(l.FD, unix.SOMAXCONN); err != nil {
		return err
	}
	bound, err := unix.Getsockname(l.FD)
	if err != nil {
		return err
	}
	l.Addr = fromSockaddr(bound)
	return l.reserve()
}

// Close stops listening. Clients already accepted stay open. Closing twice
// is harmless.
func (l *Listener) Close() {
	unix.Close(l.FD)
	unix.Close(l.spare)
	l.FD, l.spare = -1, -1
}
