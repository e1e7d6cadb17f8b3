package main

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
	"eventloop/step07-full-loop/ae"
)

// grace is how long echo clients have to collect their bytes at the end.
const grace = 2 * time.Second

// finish takes more turns after Run, until every client has had what it is owed.
func (s *server) finish() error {
	s.loop.RemoveFileEvent(s.ln.FD, ae.Readable)
	s.ln.Close()
	for _, c := range s.clients {
		s.loop.ResetTimeEvent(c.timer, grace)
		s.seeOff(c)
	}
	for len(s.clients) > 0 {
		if _, err := s.loop.ProcessEvents(ae.AllEvents); err != nil {
			return err
		}
	}
	return nil
}

// seeOff closes c, but not while bytes are on their way to it. To close a socket
// that has unread input resets it, which would destroy them.
func (s *server) seeOff(c *client) {
	if !c.WantsWrite() {
		delivered := sock.Delivered(c.FD)
		if err := unix.Shutdown(c.FD, unix.SHUT_WR); err != nil || delivered {
			s.drop(c)
			return
		}
	}
	s.loop.RemoveFileEvent(c.FD, ae.Readable|ae.Writable)
	err := s.loop.AddFileEvent(c.FD, interest(c), func(int) {
		if !c.WantsWrite() {
			s.discard(c)
		} else if c.Step(s.buf[:]) == echo.Done {
			s.drop(c)
		} else if !c.WantsWrite() {
			s.seeOff(c)
		}
	})
	if err != nil {
		s.drop(c)
	}
}

// discard throws c's input away, until c hangs up.
func (s *server) discard(c *client) {
	if n, err := unix.Read(c.FD, s.buf[:]); n <= 0 && !errors.Is(err, unix.EAGAIN) {
		s.drop(c)
	}
}
