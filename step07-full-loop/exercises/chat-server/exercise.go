//go:build !solution

package main

import (
	"errors"

	"golang.org/x/sys/unix"
)

// read is called when c is readable.
func (r *room) read(c *client) {
	lines := r.wholeLines(c)
	if len(lines) == 0 {
		return
	}
	// TODO: send the lines to everyone else in r.clients.
}

// send gets data to c, now or later. It must not wait, or keep hold of data.
func (r *room) send(c *client, data []byte) {
	c.owed = append(c.owed, data...)
	// TODO: drop c if it is owed too much.
	// TODO: what does not fit now is stranded. Have the loop call flush when there is room.
	r.flush(c)
}

// flush writes as much of c.owed as fits.
func (r *room) flush(c *client) {
	n, err := unix.Write(c.fd, c.owed)
	if errors.Is(err, unix.EAGAIN) {
		return
	} else if err != nil {
		r.drop(c)
		return
	}
	c.owed = c.owed[n:]
	// TODO: once nothing is owed, the loop must stop calling.
}
