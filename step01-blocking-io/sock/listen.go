// Package sock opens a listening TCP socket and accepts its clients, using
// system calls alone. Every step shares it. Chapter 1 explains it.
package sock

import (
	"fmt"
	"net/netip"
	"syscall"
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
func Listen(addr string) (*Listener, error) {
	want, err := ParseAddr(addr)
	if err != nil {
		return nil, err
	}
	family, sockaddr := toSockaddr(want)
	fd, err := newSocket(family)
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

// newSocket returns a TCP socket that no child process will inherit. Go starts
// no child while we hold ForkLock, so none can start between the two calls.
func newSocket(family int) (int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := unix.Socket(family, unix.SOCK_STREAM, 0)
	if err != nil {
		return -1, fmt.Errorf("socket: %w", err)
	}
	unix.CloseOnExec(fd)
	return fd, nil
}

// options are set on the listener, and its clients' sockets inherit them.
var options = []struct{ level, name, value int }{
	{unix.SOL_SOCKET, unix.SO_REUSEADDR, 1}, // a restarted server can have its port back at once
	{unix.IPPROTO_TCP, unix.TCP_NODELAY, 1}, // send small replies without delay

	{unix.SOL_SOCKET, unix.SO_KEEPALIVE, 1},     // notice a client that has vanished:
	{unix.IPPROTO_TCP, tcpKeepIdle, 300},        // after 300 silent seconds, probe it,
	{unix.IPPROTO_TCP, unix.TCP_KEEPINTVL, 100}, // and again every 100,
	{unix.IPPROTO_TCP, unix.TCP_KEEPCNT, 3},     // until three probes have had no answer
}

func (l *Listener) open(addr unix.Sockaddr) error {
	for _, o := range options {
		if err := unix.SetsockoptInt(l.FD, o.level, o.name, o.value); err != nil {
			return err
		}
	}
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
