//go:build !solution

package main

import (
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
)

type server struct {
	clients       map[int]*echo.Conn
	reads, writes unix.FdSet
}

func serve(ln *sock.Listener) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	s := &server{clients: map[int]*echo.Conn{}}
	s.reads.Set(ln.FD)
	buf := make([]byte, echo.BufferSize)
	for {
		reads, writes, err := s.wait()
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		for fd, c := range s.clients {
			if reads.IsSet(fd) || writes.IsSet(fd) {
				s.step(c, buf)
			}
		}
		if reads.IsSet(ln.FD) {
			s.accept(ln)
		}
	}
}

func (s *server) wait() (reads, writes unix.FdSet, err error) {
	_, err = unix.Select(unix.FD_SETSIZE, &s.reads, &s.writes, nil, nil)
	return s.reads, s.writes, err
}

func (s *server) accept(ln *sock.Listener) {
	for _, fd := range ln.AcceptPending() {
		if fd >= unix.FD_SETSIZE {
			ln.TurnAway(fd, errors.New("too many clients"))
			continue
		}
		s.clients[fd] = &echo.Conn{FD: fd}
		s.reads.Set(fd)
	}
}

func (s *server) step(c *echo.Conn, buf []byte) {
	s.reads.Clear(c.FD)
	s.writes.Clear(c.FD)
	switch {
	case c.Step(buf) == echo.Done:
		delete(s.clients, c.FD)
		unix.Close(c.FD)
	case c.WantsWrite():
		s.writes.Set(c.FD)
	default:
		s.reads.Set(c.FD)
	}
}
