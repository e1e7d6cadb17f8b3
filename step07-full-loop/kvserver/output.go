package kvserver

import (
	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

// beforeSleep attends to every client that something happened to in this turn.
// Writing here, not in each command, makes it one write however many replies and
// messages a client has gathered.
func (s *server) beforeSleep() {
	// Running one client can add others to the list, so its length is not fixed.
	for i := 0; i < len(s.pending); i++ {
		if c := s.pending[i]; c.hasWork() {
			s.readClock()
			c.in.Consume(s.run(c, c.in.Bytes()))
		}
	}
	s.readClock()
	unfinished := s.pending[:0]
	for _, c := range s.pending {
		s.flush(c)
		if c.hasWork() {
			unfinished = append(unfinished, c)
		} else if c.phase != closed {
			s.settle(c)
		}
	}
	clear(s.pending[len(unfinished):])
	s.pending = unfinished

	// No event will announce requests that have already been read.
	s.loop.SetDontWait(len(unfinished) > 0)
	if s.stopping && len(s.clients) == 0 {
		s.loop.Stop()
	}
	s.yield()
}

func (c *client) hasWork() bool { return c.phase != closed && c.backlog && c.canRun() }

// flush writes once, unless c has passed a limit.
func (s *server) flush(c *client) {
	switch {
	case c.phase == closed:
	case c.out.Overflowed():
		s.drop(c, "output", c.out.Limit)
	case c.in.Len()+c.tx.size() > s.config.MaxInput:
		s.drop(c, "input", s.config.MaxInput)
	case c.out.Len() > 0:
		if err := s.write(c); err != nil {
			s.close(c)
		}
	}
}

func (s *server) write(c *client) error {
	n, err := unix.Write(c.fd, c.out.Bytes())
	if n > 0 {
		c.out.Consume(n)
		c.lastActive = s.uptime
	} else if !isTemporary(err) {
		return err
	}
	// A socket nearly always has room, so watch for it only while it has none.
	wasStalled := c.stalled
	c.stalled = c.out.Len() > 0
	if c.stalled && !wasStalled {
		return s.loop.AddFileEvent(c.fd, ae.Writable, s.onWritable)
	} else if wasStalled && !c.stalled {
		s.loop.RemoveFileEvent(c.fd, ae.Writable)
	}
	return nil
}

func (s *server) onWritable(fd int) { s.attend(s.clients[fd]) }

// settle takes c off the pending list, as it can do no more for now.
func (s *server) settle(c *client) {
	c.isPending = false
	if c.phase == open && c.isIdle() {
		c.releaseSession()
	} else if c.phase == draining && !c.backlog {
		s.subscribers.leaveAll(c.channels)
		if c.out.Len() == 0 {
			s.hangUp(c)
		}
	}
}
