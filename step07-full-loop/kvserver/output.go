package kvserver

import (
	"log"

	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

// writeSize is about the most that one client is sent in a turn.
const writeSize = 256 << 10

// beforeSleep attends to every client that something happened to in this turn.
// Writing here, not in each command, makes it one write however many replies and
// messages a client has gathered.
func (s *server) beforeSleep() {
	// Running one client can add others to the list, so its length is not fixed.
	for i := 0; i < len(s.pending); i++ {
		if c := s.pending[i]; c.hasWork() {
			s.readClock()
			s.runBacklog(c)
		}
	}
	s.readClock()
	if len(s.pending) > 0 {
		s.noteActivity()
	}
	busy := s.pending[:0]
	for _, c := range s.pending {
		if c.phase == closed { // by its timer, in this turn
			continue
		}
		if s.flush(c); c.hasWork() {
			busy = append(busy, c)
		} else {
			s.settle(c)
		}
	}
	clear(s.pending[len(busy):])
	s.pending = busy

	// No event will announce requests that have already been read.
	s.loop.SetDontWait(len(busy) > 0)
	if s.stopping && len(s.clients) == 0 {
		s.loop.Stop()
	}
	s.yield()
}

// flush writes once, and deals with a client that has gone or has passed a limit.
func (s *server) flush(c *client) {
	if c.out.Overflowed() {
		s.drop(c, "output", c.out.Limit)
	} else if c.in.Len()+c.progress.Len()+c.tx.size() > s.config.MaxInput {
		s.drop(c, "input", s.config.MaxInput)
	}
	if c.out.Len() > 0 && !c.deaf && s.write(c) != nil {
		s.dismiss(c)
		c.deaf = true
	}
	if c.deaf {
		c.out.Reset()
	}
	// A socket nearly always has room, so watch for it only while replies are left.
	wasStalled := c.stalled
	if c.stalled = c.out.Len() > 0; wasStalled && !c.stalled {
		s.loop.RemoveFileEvent(c.fd, ae.Writable)
	} else if c.stalled && !wasStalled && s.loop.AddFileEvent(c.fd, ae.Writable, s.onWritable) != nil {
		s.dismiss(c)
	}
}

func (s *server) drop(c *client, what string, limit int) {
	if c.timer == nil {
		log.Printf("closing client %d: more than %d bytes of %s", c.id, limit, what)
		s.dismiss(c)
	}
}

// write sends the first blocks of c's replies in one system call.
func (s *server) write(c *client) (err error) {
	n, size := 0, writeSize
	if len(c.channels) > 0 { // or several publishers could outrun a subscriber that keeps up
		size = max(size, c.out.Len()/4)
	}
	if s.blocks = c.out.Front(s.blocks[:0], size); len(s.blocks) == 1 {
		n, err = unix.Write(c.fd, s.blocks[0])
	} else {
		n, err = unix.SendmsgBuffers(c.fd, s.blocks, nil, nil, 0) // writev, for a socket
	}
	clear(s.blocks)
	if n > 0 {
		c.out.Consume(n)
		c.lastActive = s.uptime
	} else if !isTemporary(err) {
		return err
	}
	return nil
}

func (s *server) onWritable(fd int) { s.attend(s.clients[fd]) }

// settle takes c off the pending list, as it can do no more for now.
func (s *server) settle(c *client) {
	c.isPending = false
	switch {
	case c.phase == open && c.isIdle():
		c.releaseSession()
	case c.phase == draining && !c.hasBacklog():
		s.forgetRequests(c)
		if c.out.Len() == 0 {
			s.hangUp(c)
		}
	case c.phase == lingering && c.sawEOF:
		s.close(c)
	}
}
