//go:build darwin || freebsd || model

package main

import (
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
)

func serve(ln *sock.Listener) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	clients := map[int]*echo.Conn{}
	buf := make([]byte, echo.BufferSize)
	kq, err := unix.Kqueue()
	if err != nil {
		return err
	}
	defer unix.Close(kq)
	if err := change(kq, ln.FD, unix.EVFILT_READ, unix.EV_ADD); err != nil {
		return err
	}
	events := make([]unix.Kevent_t, 128)
	for {
		n, err := unix.Kevent(kq, nil, events, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		for _, event := range events[:n] {
			if fd := int(event.Ident); fd == ln.FD {
				accept(kq, ln, clients)
			} else if !step(kq, clients[fd], buf) {
				delete(clients, fd)
				unix.Close(fd)
			}
		}
	}
}

func accept(kq int, ln *sock.Listener, clients map[int]*echo.Conn) {
	for _, fd := range ln.AcceptPending() {
		if err := change(kq, fd, unix.EVFILT_READ, unix.EV_ADD); err != nil {
			ln.TurnAway(fd, err)
			continue
		}
		clients[fd] = &echo.Conn{FD: fd}
	}
}

// step reports whether to keep c.
func step(kq int, c *echo.Conn, buf []byte) bool {
	before := filter(c)
	if c.Step(buf) == echo.Done {
		return false
	} else if filter(c) == before {
		return true
	}
	added := change(kq, c.FD, filter(c), unix.EV_ADD)
	deleted := change(kq, c.FD, before, unix.EV_DELETE)
	return added == nil && deleted == nil
}

func filter(c *echo.Conn) int {
	if c.WantsWrite() {
		return unix.EVFILT_WRITE
	}
	return unix.EVFILT_READ
}

// change applies action, which is unix.EV_ADD or unix.EV_DELETE, to one filter of fd.
func change(kq, fd, filter, action int) error {
	changes := make([]unix.Kevent_t, 1)
	unix.SetKevent(&changes[0], fd, filter, action)
	_, err := unix.Kevent(kq, changes, nil, nil)
	return err
}
