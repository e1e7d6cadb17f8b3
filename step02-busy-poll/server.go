package main

import (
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
		for _, c := range s.clients {
			s.step(c)
		}
		s.accept()
	}
}

func (s *server) accept() {
	for _, fd := range s.ln.AcceptPending() {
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
