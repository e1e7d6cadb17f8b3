package kvserver

import (
	"log"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

const (
	lingerTime = time.Second
	// maxLingering bounds the descriptors spent on refusing clients politely.
	maxLingering = 1000
)

var refusal = []byte("-ERR max number of clients reached\r\n")

func (s *server) accept(int) {
	s.readClock()
	for _, fd := range s.listener.AcceptPending() {
		err := s.loop.AddFileEvent(fd, ae.Readable, s.readCallback)
		if err != nil {
			s.refuse(fd)
			s.listener.TurnAway(fd, err)
			continue
		}
		c := &client{fd: fd, lastActive: s.uptime}
		s.clients[fd] = c
		if s.connected() <= s.config.MaxClients {
			s.stats.connections++
			c.id = s.stats.connections
			continue
		}
		s.refuse(fd)
		if s.lingering < maxLingering {
			s.attend(c)
			s.hangUp(c)
		} else {
			s.close(c)
		}
	}
}

func (s *server) connected() int { return len(s.clients) - s.lingering }

func (s *server) refuse(fd int) {
	s.stats.rejected++
	_, _ = unix.Write(fd, refusal) // a new socket has room, unless the client has gone
}

// endInput takes no more requests from c. Those already here still run, up to the
// first that would block: an element popped for a client that has gone is lost.
func (s *server) endInput(c *client) {
	c.phase = max(c.phase, draining)
	if c.wait != nil {
		s.unblock(c)
		c.in.Reset()
		c.backlog = false
	}
}

// hangUp ends a connection whose replies have all been given to the kernel.
//
// It cannot simply close. If input is unread or still on its way, closing resets
// the connection, which destroys the replies that have not been delivered. So it
// sends end of file, and discards input until the client closes or time is up.
func (s *server) hangUp(c *client) {
	quiet := s.uptime-c.lastActive > lingerTime
	if c.sawEOF || quiet || unix.Shutdown(c.fd, unix.SHUT_WR) != nil {
		s.close(c)
		return
	}
	c.phase = lingering
	s.lingering++
	c.linger = s.loop.AddTimeEvent(ae.TimeEvent{After: lingerTime, Fire: func() { s.close(c) }})
}

// drop closes a client that has passed a limit.
func (s *server) drop(c *client, what string, limit int) {
	log.Printf("closing client %d: more than %d bytes of %s", c.id, limit, what)
	s.close(c)
}

// close lets go of c at once. It must not be the client whose command is running.
// It may stay in s.pending, so whoever reads that list checks the phase.
func (s *server) close(c *client) {
	if c.phase == lingering {
		s.lingering--
		s.loop.RemoveTimeEvent(c.linger)
	}
	if c.session != nil {
		s.unblock(c)
		s.subscribers.leaveAll(c.channels)
		c.endTransaction()
		c.releaseSession()
	}
	c.phase = closed
	delete(s.clients, c.fd)
	s.loop.RemoveFileEvent(c.fd, ae.Readable|ae.Writable)
	unix.Close(c.fd)
}
