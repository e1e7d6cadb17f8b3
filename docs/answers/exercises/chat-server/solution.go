//go:build !solution

package main

import (
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

// read is called when c is readable.
func (r *room) read(c *client) {
	lines := r.wholeLines(c)
	if len(lines) == 0 {
		return
	}
	for _, other := range r.clients {
		if other != c {
			r.send(other, lines)
		}
	}
}

// send gets data to c, now or later. It must not wait, or keep hold of data.
func (r *room) send(c *client, data []byte) {
	c.owed = append(c.owed, data...)
	if len(c.owed) > maxOwed || r.loop.AddFileEvent(c.fd, ae.Writable, func(int) { r.flush(c) }) != nil {
		r.drop(c)
	}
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
	if c.owed = c.owed[n:]; len(c.owed) == 0 {
		r.loop.RemoveFileEvent(c.fd, ae.Writable)
	}
}
