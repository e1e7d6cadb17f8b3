//go:build solution

package main

import (
	"bytes"
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

// read is called when c is readable.
func (r *room) read(c *client) {
	n, err := unix.Read(c.fd, r.buf[:])
	if errors.Is(err, unix.EAGAIN) {
		return
	} else if err != nil || n == 0 {
		r.drop(c)
		return
	}
	c.partial = append(c.partial, r.buf[:n]...)
	if last := bytes.LastIndexByte(r.buf[:n], '\n'); last >= 0 {
		whole := len(c.partial) - n + last + 1
		for _, other := range r.clients {
			if other != c {
				r.send(other, c.partial[:whole])
			}
		}
		c.partial = c.partial[whole:]
	}
	if len(c.partial) > maxLine {
		r.drop(c)
	}
}

// send gets data to c, now or later. It must not wait, or keep hold of data.
func (r *room) send(c *client, data []byte) {
	c.owed = append(c.owed, data...)
	if len(c.owed) > maxOwed || r.loop.AddFileEvent(c.fd, ae.Writable, func(int) { r.flush(c) }) != nil {
		r.drop(c)
	}
}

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
