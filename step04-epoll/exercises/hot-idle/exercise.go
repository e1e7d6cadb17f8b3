//go:build linux && !solution

package main

import (
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
)

type client struct {
	echo.Conn
	events uint32 // what the kernel has been told
}

func serve(ln *sock.Listener) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	epfd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	defer unix.Close(epfd)
	listener := unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(ln.FD)}
	if err := unix.EpollCtl(epfd, unix.EPOLL_CTL_ADD, ln.FD, &listener); err != nil {
		return err
	}
	clients := map[int]*client{}
	buf := make([]byte, echo.BufferSize)
	events := make([]unix.EpollEvent, 128)
	for {
		n, err := unix.EpollWait(epfd, events, -1)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		for _, event := range events[:n] {
			c := clients[int(event.Fd)]
			if c == nil {
				accept(epfd, ln, clients)
			} else if c.Step(buf) == echo.Done || c.watch(epfd) != nil {
				delete(clients, c.FD)
				unix.Close(c.FD) // with no copy of it open, this leaves the instance too
			}
		}
	}
}

func accept(epfd int, ln *sock.Listener, clients map[int]*client) {
	for _, fd := range ln.AcceptPending() {
		c := &client{Conn: echo.Conn{FD: fd}}
		if err := c.watch(epfd); err != nil {
			ln.TurnAway(fd, err)
			continue
		}
		clients[fd] = c
	}
}

func (c *client) watch(epfd int) error {
	events := c.events
	if c.WantsWrite() {
		events = events&^unix.EPOLLIN | unix.EPOLLOUT
	} else {
		events |= unix.EPOLLIN
	}
	if events == c.events {
		return nil
	}
	op := unix.EPOLL_CTL_MOD
	if c.events == 0 {
		op = unix.EPOLL_CTL_ADD
	}
	c.events = events
	return unix.EpollCtl(epfd, op, c.FD, &unix.EpollEvent{Events: events, Fd: int32(c.FD)})
}
