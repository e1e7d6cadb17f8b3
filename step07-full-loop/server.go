package main

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
	"eventloop/step07-full-loop/ae"
)

type server struct {
	ln       *sock.Listener
	clients  map[int]*client
	buf      [echo.BufferSize]byte
	loop     *ae.Loop
	idle     time.Duration
	reported int // clients at the last status line
}

type client struct {
	echo.Conn
	timer *ae.Timer
}

func serve(ln *sock.Listener, loop *ae.Loop, idle time.Duration) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	s := &server{ln: ln, clients: map[int]*client{}, loop: loop, idle: idle}
	if err := s.loop.AddFileEvent(ln.FD, ae.Readable, s.accept); err != nil {
		return err
	}
	s.loop.AddTimeEvent(ae.TimeEvent{Every: time.Second, Fire: s.report})
	if err := loop.Run(); err != nil {
		return err
	}
	return s.finish()
}

func (s *server) accept(int) {
	for _, fd := range s.ln.AcceptPending() {
		if err := s.loop.AddFileEvent(fd, ae.Readable, s.step); err != nil {
			s.ln.TurnAway(fd, err)
			continue
		}
		c := &client{Conn: echo.Conn{FD: fd}}
		c.timer = s.loop.AddTimeEvent(ae.TimeEvent{After: s.idle, Fire: func() { s.drop(c) }})
		s.clients[fd] = c
	}
}

func (s *server) step(fd int) {
	c := s.clients[fd]
	s.loop.ResetTimeEvent(c.timer, s.idle)
	before := interest(c)
	if c.Step(s.buf[:]) == echo.Done {
		s.drop(c)
	} else if interest(c) != before {
		s.rewatch(c, before)
	}
}

func (s *server) rewatch(c *client, before ae.Mask) {
	if s.loop.AddFileEvent(c.FD, interest(c), s.step) != nil {
		s.drop(c)
		return
	}
	s.loop.RemoveFileEvent(c.FD, before)
}

func (s *server) drop(c *client) {
	s.loop.RemoveTimeEvent(c.timer)
	s.loop.RemoveFileEvent(c.FD, ae.Readable|ae.Writable)
	delete(s.clients, c.FD)
	unix.Close(c.FD)
}

func (s *server) report() {
	if len(s.clients) != s.reported {
		s.reported = len(s.clients)
		fmt.Println("clients:", s.reported)
	}
}

func interest(c *client) ae.Mask {
	if c.WantsWrite() {
		return ae.Writable
	}
	return ae.Readable
}
