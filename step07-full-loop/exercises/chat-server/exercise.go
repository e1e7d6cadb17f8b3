//go:build !solution

package main

import "golang.org/x/sys/unix"

// read is called when c is readable.
func (r *room) read(c *client) {
	// TODO: read once, and send any lines that are now whole to everyone else.
	r.drop(c)
}

// send gets data to c, now or later. It must not wait, or keep hold of data.
func (r *room) send(c *client, data []byte) {
	// TODO: this loses whatever does not fit in the send buffer.
	if _, err := unix.Write(c.fd, data); err != nil {
		r.drop(c)
	}
}
