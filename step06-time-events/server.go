package main

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
	"eventloop/step05-file-events/fileevent"
	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

type server struct {
	ln       *sock.Listener
	clients  map[int]*client
	buf      [echo.BufferSize]byte
	files    *fileevent.Table
	timers   *timeevent.List
	idle     time.Duration
	reported int // clients at the last status line
}

type client struct {
	echo.Conn
	timer *timeevent.Timer
}

func serve(ln *sock.Listener, backend string, idle time.Duration) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	p, err := poller.New(backend)
	if err != nil {
		return err
	}
	defer p.Close()
	s := &server{ln: ln, clients: map[int]*client{}, idle: idle}
	s.files, s.timers = fileevent.New(p), timeevent.New()
	if err := s.files.Add(ln.FD, poller.Readable, s.accept); err != nil {
		return err
	}
	s.timers.Add(timeevent.Now(), timeevent.Event{Every: time.Second, Fire: s.report})
	for {
		fired, err := s.files.Wait(s.timers.Timeout(timeevent.Now()))
		if err != nil {
			return err
		}
		s.files.Dispatch(fired)
		s.timers.Process(timeevent.Now())
	}
}

func (s *server) accept(int) {
	for _, fd := range s.ln.AcceptPending() {
		if err := s.files.Add(fd, poller.Readable, s.step); err != nil {
			s.ln.TurnAway(fd, err)
			continue
		}
		c := &client{Conn: echo.Conn{FD: fd}}
		c.timer = s.timers.Add(timeevent.Now(), timeevent.Event{After: s.idle, Fire: func() { s.drop(c) }})
		s.clients[fd] = c
	}
}

func (s *server) step(fd int) {
	c := s.clients[fd]
	s.timers.Reset(c.timer, timeevent.Now(), s.idle)
	before := interest(c)
	if c.Step(s.buf[:]) == echo.Done {
		s.drop(c)
	} else if interest(c) != before {
		s.rewatch(c, before)
	}
}

func (s *server) rewatch(c *client, before poller.Mask) {
	if s.files.Add(c.FD, interest(c), s.step) != nil {
		s.drop(c)
		return
	}
	s.files.Remove(c.FD, before)
}

func (s *server) drop(c *client) {
	s.timers.Remove(c.timer)
	s.files.Remove(c.FD, poller.Readable|poller.Writable)
	delete(s.clients, c.FD)
	unix.Close(c.FD)
}

func (s *server) report() {
	if len(s.clients) != s.reported {
		s.reported = len(s.clients)
		fmt.Println("clients:", s.reported)
	}
}

func interest(c *client) poller.Mask {
	if c.WantsWrite() {
		return poller.Writable
	}
	return poller.Readable
}
