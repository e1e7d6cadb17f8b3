//go:build linux

package main

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
)

type server struct {
	ln      *sock.Listener
	clients map[int]*echo.Conn
	buf     [echo.BufferSize]byte
	epfd    int
	edge    bool
}

func serve(ln *sock.Listener, edge bool) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	epfd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return fmt.Errorf("epoll_create1: %w", err)
	}
	defer unix.Close(epfd)
	s := &server{ln: ln, clients: map[int]*echo.Conn{}, epfd: epfd, edge: edge}
	if err := s.control(unix.EPOLL_CTL_ADD, ln.FD, unix.EPOLLIN); err != nil {
		return fmt.Errorf("epoll_ctl: %w", err)
	}
	events := make([]unix.EpollEvent, 128) // its length is maxevents
	for {
		n, err := unix.EpollWait(epfd, events, -1)
		if errors.Is(err, unix.EINTR) {
			continue // a signal woke us, not a socket
		} else if err != nil {
			return fmt.Errorf("epoll_wait: %w", err)
		}
		for _, event := range events[:n] {
			if fd := int(event.Fd); fd == ln.FD {
				s.accept()
			} else if edge {
				s.drain(s.clients[fd])
			} else {
				s.step(s.clients[fd])
			}
		}
	}
}

func (s *server) accept() {
	for _, fd := range s.ln.AcceptPending() {
		c := &echo.Conn{FD: fd}
		if err := s.control(unix.EPOLL_CTL_ADD, fd, s.interest(c)); err != nil {
			s.ln.TurnAway(fd, err)
			continue
		}
		s.clients[fd] = c
	}
}

func (s *server) step(c *echo.Conn) {
	before := s.interest(c)
	if c.Step(s.buf[:]) == echo.Done {
		s.drop(c)
	} else if s.interest(c) != before {
		s.rewatch(c)
	}
}

func (s *server) rewatch(c *echo.Conn) {
	if s.control(unix.EPOLL_CTL_MOD, c.FD, s.interest(c)) != nil {
		s.drop(c)
	}
}

func (s *server) drop(c *echo.Conn) {
	_ = s.control(unix.EPOLL_CTL_DEL, c.FD, 0) // c is closed whatever the answer
	delete(s.clients, c.FD)
	unix.Close(c.FD)
}

func (s *server) interest(c *echo.Conn) uint32 {
	events := uint32(unix.EPOLLIN)
	if c.WantsWrite() {
		events = unix.EPOLLOUT
	}
	if s.edge {
		events |= unix.EPOLLET
	}
	return events
}

func (s *server) control(op, fd int, events uint32) error {
	return unix.EpollCtl(s.epfd, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}
