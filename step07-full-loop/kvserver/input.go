package kvserver

import (
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

const (
	readSize = 64 << 10
	// maxTrust bounds the room set aside for a large value, as a multiple of what
	// has arrived. Declaring a size must not be enough to have it allocated.
	maxTrust = 64
)

// onReadable reads once, so that a client who never stops sending cannot hold the
// loop. Usually the bytes are whole requests, which run straight from the shared
// buffer; only what is left over is copied to the client's own.
func (s *server) onReadable(fd int) {
	c := s.clients[fd]
	s.readClock()
	s.attend(c)
	if c.hasWork() {
		return // it is sending faster than it can be run, so let TCP hold it back
	}
	if c.in.Len() > 0 || c.phase != open {
		s.readAhead(c, s.readBuf)
	} else if n := s.read(c, s.readBuf); n > 0 {
		used := s.run(c, s.readBuf[:n])
		c.in.Append(s.readBuf[used:n])
	}
}

// readAhead reads once, and keeps the bytes for beforeSleep to run. It reports
// whether there were any.
func (s *server) readAhead(c *client, scratch []byte) bool {
	if c.phase != open {
		return s.read(c, scratch) > 0
	}
	var n int
	if missing := c.progress.Need() - c.in.Len(); missing > 0 && c.in.Len() >= readSize {
		// In the middle of a large value, save a copy by reading it into place.
		room := c.in.Spare(0)
		if len(room) == 0 {
			room = c.in.Spare(min(missing, (maxTrust-1)*c.in.Len()))
		}
		if n = s.read(c, room); n > 0 {
			c.in.Extend(n)
		}
	} else if n = s.read(c, scratch); n > 0 {
		if c.in.Len()+n > s.config.MaxInput { // now, before a larger block is filled
			s.drop(c, "input", s.config.MaxInput)
			return false
		}
		c.in.Append(scratch[:n])
	}
	if n > 0 {
		c.backlog = true
	}
	return n > 0
}

// read returns how many bytes it got. If none, c may have been closed.
func (s *server) read(c *client, buf []byte) int {
	n, err := unix.Read(c.fd, buf)
	switch {
	case n > 0:
		c.lastActive = s.uptime
		return n
	case isTemporary(err):
	case err != nil || c.phase == lingering:
		s.close(c)
	default:
		// The client may have closed only its sending half, and still be reading.
		c.sawEOF = true
		s.loop.RemoveFileEvent(c.fd, ae.Readable)
		s.endInput(c)
	}
	return 0
}

func isTemporary(err error) bool {
	return err != nil && (errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR))
}
