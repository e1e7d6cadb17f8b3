//go:build linux

package main

import (
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
)

// An instance is an epoll instance that the tests in flags_test.go question.
type instance struct {
	t  *testing.T
	fd int
}

func newInstance(t *testing.T) instance {
	t.Helper()
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	steptest.Must(t, err)
	t.Cleanup(func() { unix.Close(fd) })
	return instance{t, fd}
}

func (ep instance) control(op, fd int, events uint32) error {
	return (&server{epfd: ep.fd}).control(op, fd, events)
}

func (ep instance) add(end *steptest.End, events uint32) {
	ep.t.Helper()
	steptest.Must(ep.t, ep.control(unix.EPOLL_CTL_ADD, end.FD, events))
}

func (ep instance) modify(end *steptest.End, events uint32) {
	ep.t.Helper()
	steptest.Must(ep.t, ep.control(unix.EPOLL_CTL_MOD, end.FD, events))
}

func (ep instance) wait(maxEvents int, timeout time.Duration) []unix.EpollEvent {
	ep.t.Helper()
	events := make([]unix.EpollEvent, maxEvents)
	for {
		n, err := unix.EpollWait(ep.fd, events, int(timeout.Milliseconds()))
		if !errors.Is(err, unix.EINTR) {
			steptest.Must(ep.t, err)
			return events[:n]
		}
	}
}

// expect checks what the next epoll_wait reports, such as "IN|HUP". For ""
// it uses a timeout of 0, and wants no event.
func (ep instance) expect(want string) {
	ep.t.Helper()
	timeout := steptest.Patience
	if want == "" {
		timeout = 0
	}
	var names []string
	for _, event := range ep.wait(1, timeout) {
		for bit, name := range []string{"IN", "PRI", "OUT", "ERR", "HUP"} {
			if event.Events&(1<<bit) != 0 {
				names = append(names, name)
			}
		}
	}
	if got := strings.Join(names, "|"); got != want {
		ep.t.Fatalf("epoll_wait reports %q, want %q", got, want)
	}
}

// tcpPair is for the flags that need real TCP.
func tcpPair(t *testing.T) (ours *steptest.End, theirs *echocheck.Client) {
	t.Helper()
	ln, err := sock.Listen(":0")
	steptest.Must(t, err)
	defer ln.Close()
	theirs, err = echocheck.Dial(ln.Addr.String(), steptest.Patience)
	steptest.Must(t, err)
	t.Cleanup(func() { theirs.Close() })
	fd, err := ln.Accept()
	steptest.Must(t, err)
	return steptest.Adopt(t, fd), theirs
}

// rawTCPPair is for a client that must make system calls of its own.
func rawTCPPair(t *testing.T) (ours, theirs *steptest.End) {
	t.Helper()
	ln, err := sock.Listen(":0")
	steptest.Must(t, err)
	defer ln.Close()
	addr, err := unix.Getsockname(ln.FD)
	steptest.Must(t, err)
	client, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	steptest.Must(t, err)
	steptest.Must(t, unix.Connect(client, addr))
	fd, err := ln.Accept()
	steptest.Must(t, err)
	return steptest.Adopt(t, fd), steptest.Adopt(t, client)
}
