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
}

func serve(ln *sock.Listener) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	s := &server{ln: ln, clients: map[int]*echo.Conn{}}
	for {
		// Select writes its answer over the question, so ask afresh each time.
		reads, writes, highest := s.interest()
		_, err := unix.Select(highest+1, &reads, &writes, nil, nil)
		if errors.Is(err, unix.EINTR) {
			continue // a signal woke us, not a socket
		} else if err != nil {
			return fmt.Errorf("select: %w", err)
		}
		for fd, c := range s.clients {
			if reads.IsSet(fd) || writes.IsSet(fd) {
				s.step(c)
			}
		}
		if reads.IsSet(ln.FD) {
			s.accept()
		}
	}
}

func (s *server) accept() {
	for _, fd := range s.ln.AcceptPending() {
		if fd >= unix.FD_SETSIZE { // a set has no bit for it, and Set would panic
			s.ln.TurnAway(fd, fmt.Errorf("select cannot watch descriptor %d", fd))
			continue
		}
		s.clients[fd] = &echo.Conn{FD: fd}
	}
}

func (s *server) step(c *echo.Conn) {
	if c.Step(s.buf[:]) == echo.Done {
		s.drop(c)
	}
}

func (s *server) drop(c *echo.Conn) {
	delete(s.clients, c.FD)
	unix.Close(c.FD)
}

func (s *server) interest() (reads, writes unix.FdSet, highest int) {
	reads.Set(s.ln.FD)
	highest = s.ln.FD
	for fd, c := range s.clients {
		if c.WantsWrite() {
			writes.Set(fd)
		} else {
			reads.Set(fd)
		}
		highest = max(highest, fd)
	}
	return reads, writes, highest
}
