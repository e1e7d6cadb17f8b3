package main

import (
	"bytes"
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
)

type server struct {
	ln     *sock.Listener
	loop   *ae.Loop
	think  func() string
	inline bool
	buf    [16 << 10]byte
}

type client struct {
	fd     int
	owed   []byte
	asking bool // its job is running; one at a time bounds the goroutines
	sawEOF bool
	closed bool
}

func (s *server) serve() error {
	if err := unix.SetNonblock(s.ln.FD, true); err != nil {
		return err
	}
	err := s.loop.AddFileEvent(s.ln.FD, ae.Readable, func(int) {
		for _, fd := range s.ln.AcceptPending() {
			s.watch(&client{fd: fd}, ae.Readable, s.read)
		}
	})
	if err != nil {
		return err
	}
	return s.loop.Run()
}

func (s *server) read(c *client) {
	n, err := unix.Read(c.fd, s.buf[:])
	if errors.Is(err, unix.EAGAIN) {
		return
	} else if err != nil {
		s.close(c)
		return
	}
	c.sawEOF = n == 0
	c.owed = append(c.owed, s.buf[:n]...)
	question := bytes.ContainsRune(s.buf[:n], '?')
	if question && s.inline {
		c.owed = append(c.owed, s.think()...) // until this returns, no other callback can run
	} else if question && !c.asking {
		s.ask(c)
	}
	s.flush(c)
}

// flush writes what fits, and decides what c waits for next.
func (s *server) flush(c *client) {
	if len(c.owed) > 0 {
		n, err := unix.Write(c.fd, c.owed)
		if err != nil && !errors.Is(err, unix.EAGAIN) {
			s.close(c)
			return
		}
		c.owed = c.owed[max(n, 0):]
	}
	switch {
	case len(c.owed) > 0:
		s.watch(c, ae.Writable, s.flush)
	case !c.sawEOF:
		s.watch(c, ae.Readable, s.read)
	case c.asking: // it has finished sending, but still wants its answer
		s.loop.RemoveFileEvent(c.fd, ae.Readable|ae.Writable)
	default:
		s.close(c)
	}
}

// watch has c wait for mask, and nothing else.
func (s *server) watch(c *client, mask ae.Mask, callback func(*client)) {
	old := s.loop.FileEvents(c.fd)
	if old == mask {
		return
	}
	s.loop.RemoveFileEvent(c.fd, old)
	if s.loop.AddFileEvent(c.fd, mask, func(int) { callback(c) }) != nil {
		s.close(c)
	}
}

func (s *server) close(c *client) {
	c.closed = true
	s.loop.RemoveFileEvent(c.fd, ae.Readable|ae.Writable)
	unix.Close(c.fd)
}
