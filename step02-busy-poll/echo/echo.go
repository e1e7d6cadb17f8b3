// Package echo serves one non-blocking connection, a little at a time.
// Steps 02 to 07 share it, and differ only in how they decide when to call it.
// Chapter 2 explains it.
package echo

import (
	"bytes"
	"errors"

	"golang.org/x/sys/unix"
)

// BufferSize is a good size for the buffer given to [Conn.Step].
const BufferSize = 64 << 10

// Status is what came of one [Conn.Step].
type Status int

const (
	// Moved means that bytes moved, and another step might move more.
	Moved Status = iota
	// Blocked means that a blocking socket would have slept here.
	Blocked
	// Done means that the client has finished or failed. Close it.
	Done
)

// A Conn is a client on a non-blocking socket.
//
// It reads only when it owes nothing. So a client that never reads costs one
// buffer at most, and end of file is never seen with bytes still to send.
type Conn struct {
	FD   int
	owed []byte // read, but not yet written back
}

// WantsWrite reports whether c waits for room to write. Otherwise it waits
// for something to read.
func (c *Conn) WantsWrite() bool { return len(c.owed) > 0 }

// Step does what c can do without waiting. It keeps no part of buf, so one
// buffer will do for all clients. The buffer must not be empty.
func (c *Conn) Step(buf []byte) Status {
	if c.WantsWrite() {
		return c.write(c.owed)
	}
	n, err := unix.Read(c.FD, buf)
	switch {
	case errors.Is(err, unix.EAGAIN):
		return Blocked // the receive buffer is empty
	case err != nil, n == 0:
		return Done // failure, or end of file
	}
	if c.write(buf[:n]) == Done {
		return Done
	}
	c.owed = bytes.Clone(c.owed) // it points into buf, which the next client will use
	return Moved
}

// write sends as much of data as fits, and leaves the rest owed.
func (c *Conn) write(data []byte) Status {
	n, err := unix.Write(c.FD, data)
	switch {
	case errors.Is(err, unix.EAGAIN):
		c.owed = data
		return Blocked // the send buffer is full
	case err != nil:
		return Done
	case n < len(data):
		c.owed = data[n:]
	default:
		c.owed = nil
	}
	return Moved
}
