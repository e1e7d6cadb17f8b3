package main

import (
	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
	"eventloop/step07-full-loop/ae"
)

// Only the loop's goroutine touches a server's fields.
type server struct {
	ln     *sock.Listener
	loop   *ae.Loop
	buf    [echo.BufferSize]byte
	served int // client events so far
}

func (s *server) serve() error {
	if err := unix.SetNonblock(s.ln.FD, true); err != nil {
		return err
	}
	err := s.loop.AddFileEvent(s.ln.FD, ae.Readable, func(int) {
		for _, fd := range s.ln.AcceptPending() {
			s.watch(&echo.Conn{FD: fd}, ae.Readable)
		}
	})
	if err != nil {
		return err
	}
	return s.loop.Run()
}

// watch has c wait for mask, and nothing else.
func (s *server) watch(c *echo.Conn, mask ae.Mask) {
	s.loop.RemoveFileEvent(c.FD, ae.Readable|ae.Writable)
	err := s.loop.AddFileEvent(c.FD, mask, func(int) { s.step(c, mask) })
	if err != nil {
		s.ln.TurnAway(c.FD, err)
	}
}

func (s *server) step(c *echo.Conn, watched ae.Mask) {
	s.served++
	switch {
	case c.Step(s.buf[:]) == echo.Done:
		s.loop.RemoveFileEvent(c.FD, watched)
		unix.Close(c.FD)
	case c.WantsWrite() && watched == ae.Readable:
		s.watch(c, ae.Writable)
	case !c.WantsWrite() && watched == ae.Writable:
		s.watch(c, ae.Readable)
	}
}
