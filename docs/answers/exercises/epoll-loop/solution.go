//go:build linux && !solution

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
	epfd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	defer unix.Close(epfd)
	if err := control(epfd, unix.EPOLL_CTL_ADD, ln.FD, unix.EPOLLIN); err != nil {
		return err
	}
	events := make([]unix.EpollEvent, 128)
	for {
		n, err := unix.EpollWait(epfd, events, -1)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		for _, event := range events[:n] {
			if fd := int(event.Fd); fd == ln.FD {
				accept(epfd, ln, clients)
			} else if !step(epfd, clients[fd], buf) {
				_ = control(epfd, unix.EPOLL_CTL_DEL, fd, 0) // it is closed whatever the answer
				delete(clients, fd)
				unix.Close(fd)
			}
		}
	}
}

func accept(epfd int, ln *sock.Listener, clients map[int]*echo.Conn) {
	for _, fd := range ln.AcceptPending() {
		if err := control(epfd, unix.EPOLL_CTL_ADD, fd, unix.EPOLLIN); err != nil {
			ln.TurnAway(fd, err)
			continue
		}
		clients[fd] = &echo.Conn{FD: fd}
	}
}

// step reports whether to keep c.
func step(epfd int, c *echo.Conn, buf []byte) bool {
	before := interest(c)
	if c.Step(buf) == echo.Done {
		return false
	}
	return interest(c) == before || control(epfd, unix.EPOLL_CTL_MOD, c.FD, interest(c)) == nil
}

func interest(c *echo.Conn) uint32 {
	if c.WantsWrite() {
		return unix.EPOLLOUT
	}
	return unix.EPOLLIN
}

// control applies op, which is unix.EPOLL_CTL_ADD, _MOD or _DEL, to fd.
func control(epfd, op, fd int, events uint32) error {
	return unix.EpollCtl(epfd, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}
