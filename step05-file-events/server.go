package main

import (
	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
	"eventloop/step05-file-events/fileevent"
	"eventloop/step05-file-events/poller"
)

type server struct {
	ln      *sock.Listener
	clients map[int]*echo.Conn
	buf     [echo.BufferSize]byte
	files   *fileevent.Table
}

func serve(ln *sock.Listener, backend string) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	p, err := poller.New(backend)
	if err != nil {
		return err
	}
	defer p.Close()
	s := &server{ln: ln, clients: map[int]*echo.Conn{}, files: fileevent.New(p)}
	if err := s.files.Add(ln.FD, poller.Readable, s.accept); err != nil {
		return err
	}
	for {
		fired, err := s.files.Wait(poller.Forever)
		if err != nil {
			return err
		}
		s.files.Dispatch(fired)
	}
}

func (s *server) accept(int) {
	for _, fd := range s.ln.AcceptPending() {
		if err := s.files.Add(fd, poller.Readable, s.step); err != nil {
			s.ln.TurnAway(fd, err)
			continue
		}
		s.clients[fd] = &echo.Conn{FD: fd}
	}
}

func (s *server) step(fd int) {
	c := s.clients[fd]
	before := interest(c)
	if c.Step(s.buf[:]) == echo.Done {
		s.drop(c)
	} else if interest(c) != before {
		s.rewatch(c, before)
	}
}

func (s *server) rewatch(c *echo.Conn, before poller.Mask) {
	if s.files.Add(c.FD, interest(c), s.step) != nil {
		s.drop(c)
		return
	}
	s.files.Remove(c.FD, before)
}

func (s *server) drop(c *echo.Conn) {
	s.files.Remove(c.FD, poller.Readable|poller.Writable)
	delete(s.clients, c.FD)
	unix.Close(c.FD)
}

func interest(c *echo.Conn) poller.Mask {
	if c.WantsWrite() {
		return poller.Writable
	}
	return poller.Readable
}
