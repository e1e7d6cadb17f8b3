package kvserver

import (
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

const readSize = 64 << 10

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
	input := s.read(c, s.bufferFor(c))
	if len(input) > 0 && c.in.Len() == 0 {
		input = input[s.run(c, input):]
	}
	c.in.Append(input)
}

// read reads once into buf, and returns the bytes that are to be run.
func (s *server) read(c *client, buf []byte) []byte {
	n, err := unix.Read(c.fd, buf)
	if n > 0 {
		c.lastActive = s.uptime
		if c.phase == open {
			return buf[:n]
		}
	} else if !isTemporary(err) {
		// End of file, or a reset. What has arrived must still run, and the client
		// may have closed only its sending half, and still be reading.
		c.sawEOF = true
		s.loop.RemoveFileEvent(c.fd, ae.Readable)
		s.endInput(c)
	}
	return nil
}

// readRest takes what the kernel holds for c, for beforeSleep to run. It may be
// called while another client's requests are in readBuf.
func (s *server) readRest(c *client) {
	const maxReads = (32 << 20) / readSize // the most that Linux lets a socket hold
	for range maxReads {
		input := s.read(c, s.restBuf)
		if len(input) == 0 {
			return
		}
		c.in.Append(input)
	}
}

// runBacklog runs requests that had to wait. One of them may lie across two blocks,
// so the first few blocks are joined.
func (s *server) runBacklog(c *client) {
	s.blocks, s.joined = c.in.Front(s.blocks[:0], c.unfinished+readSize), s.joined[:0]
	for _, block := range s.blocks {
		s.joined = append(s.joined, block...)
	}
	clear(s.blocks)
	c.in.Consume(min(s.run(c, s.joined), c.in.Len())) // run may have emptied c.in
}

func isTemporary(err error) bool {
	return errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR)
}
