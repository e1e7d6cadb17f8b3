//go:build linux

// Exercise edge-drain is an edge-triggered echo server. README.md has the task.
package main

import (
	"errors"
	"log"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
)

// maxSteps is one client's share of a turn.
const maxSteps = 16

type server struct {
	epfd    int
	clients map[int]*echo.Conn
	buf     [4096]byte // small, so that one step is seldom enough
}

func main() { log.Fatal(serve(cli.Start(4))) }

func serve(ln *sock.Listener) error {
	epfd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	defer unix.Close(epfd)
	s := &server{epfd: epfd, clients: map[int]*echo.Conn{}}
	err = errors.Join(unix.SetNonblock(ln.FD, true), s.control(unix.EPOLL_CTL_ADD, ln.FD, unix.EPOLLIN))
	for err == nil || errors.Is(err, unix.EINTR) {
		err = s.turn(ln)
	}
	return err
}

func (s *server) turn(ln *sock.Listener) error {
	var events [128]unix.EpollEvent
	n, err := unix.EpollWait(s.epfd, events[:], -1)
	if err != nil {
		return err
	}
	for _, event := range events[:n] {
		if c := s.clients[int(event.Fd)]; c != nil {
			s.drain(c)
			continue
		}
		for _, fd := range ln.AcceptPending() {
			if err := s.add(fd); err != nil {
				ln.TurnAway(fd, err)
			}
		}
	}
	return nil
}

func (s *server) add(fd int) error {
	c := &echo.Conn{FD: fd}
	if err := s.control(unix.EPOLL_CTL_ADD, fd, interest(c)); err != nil {
		return err
	}
	s.clients[fd] = c
	return nil
}

// rewatch tells the kernel what c now waits for, with EPOLL_CTL_MOD.
func (s *server) rewatch(c *echo.Conn) {
	if s.control(unix.EPOLL_CTL_MOD, c.FD, interest(c)) != nil {
		s.drop(c)
	}
}

func (s *server) drop(c *echo.Conn) {
	_ = s.control(unix.EPOLL_CTL_DEL, c.FD, 0) // c is closed whatever the answer
	delete(s.clients, c.FD)
	unix.Close(c.FD)
}

func (s *server) control(op, fd int, events uint32) error {
	return unix.EpollCtl(s.epfd, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}

func interest(c *echo.Conn) uint32 {
	if c.WantsWrite() {
		return unix.EPOLLOUT | unix.EPOLLET
	}
	return unix.EPOLLIN | unix.EPOLLET
}
