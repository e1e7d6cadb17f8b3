package kvserver

import (
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/resp"
)

const (
	// grace is how long a client has to collect its replies when we end things.
	grace = 2 * time.Second
	// After its last reply, we wait for a client to be quiet, but not for ever.
	quietTime     = time.Second
	maxLingerTime = 30 * time.Second
	// maxLingering bounds the descriptors spent on refusing clients politely.
	maxLingering = 1000
)

var refusal = []byte("-ERR max number of clients reached\r\n")

func (s *server) accept(int) { s.admit(s.listener.AcceptPending()) }

func (s *server) admit(fds []int) {
	s.readClock()
	s.noteActivity()
	for _, fd := range fds {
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
		s.forgetRequests(c)
	}
}

// dismiss ends a connection that the client has not ended. All that has arrived
// still runs, but replies that it has not taken within the grace are thrown away.
func (s *server) dismiss(c *client) {
	if c.timer != nil {
		return
	}
	s.readRest(c)
	s.endInput(c)
	c.timer = s.loop.AddTimeEvent(ae.TimeEvent{After: grace, Fire: func() {
		c.deaf = true
		s.attend(c)
	}})
}

// forgetRequests drops what c has asked for and not yet had.
func (s *server) forgetRequests(c *client) {
	s.unblock(c)
	s.subscribers.leaveAll(c.channels)
	c.in.Reset()
	c.progress, c.unfinished, c.tx = resp.Progress{}, 0, nil
}

// hangUp ends a connection whose replies have all been given to the kernel.
//
// It cannot simply close. If more input arrives, that resets the connection, which
// destroys the replies that have not been delivered. So it sends end of file, and
// discards input until the client closes too, or has everything and is quiet.
func (s *server) hangUp(c *client) {
	finished := func() bool { return s.uptime-c.lastActive >= quietTime && sock.Delivered(c.fd) }
	if c.sawEOF || finished() || unix.Shutdown(c.fd, unix.SHUT_WR) != nil {
		s.close(c)
		return
	}
	c.phase = lingering
	s.lingering++
	s.loop.RemoveTimeEvent(c.timer)
	deadline := s.uptime + maxLingerTime
	c.timer = s.loop.AddTimeEvent(ae.TimeEvent{Every: quietTime, Fire: func() {
		if s.readClock(); finished() || s.uptime >= deadline {
			s.close(c)
		}
	}})
}

// close lets go of c at once.
func (s *server) close(c *client) {
	if c.phase == lingering {
		s.lingering--
	}
	if c.session != nil {
		s.forgetRequests(c)
		s.loop.RemoveTimeEvent(c.timer)
		c.releaseSession()
	}
	c.phase = closed
	delete(s.clients, c.fd)
	s.loop.RemoveFileEvent(c.fd, ae.Readable|ae.Writable)
	unix.Close(c.fd)
}
