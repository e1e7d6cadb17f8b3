package main

import (
	"bytes"
	"errors"

	"golang.org/x/sys/unix"
)

// wholeLines reads from c once, and returns the lines that are now whole, with
// their newlines. There may be none. It drops a client that has left or
// failed, or whose unfinished line has passed maxLine.
func (r *room) wholeLines(c *client) []byte {
	n, err := unix.Read(c.fd, r.buf[:])
	if errors.Is(err, unix.EAGAIN) {
		return nil
	} else if err != nil || n == 0 {
		r.drop(c)
		return nil
	}
	text := append(c.partial, r.buf[:n]...)
	whole := bytes.LastIndexByte(text, '\n') + 1
	if c.partial = text[whole:]; len(c.partial) > maxLine {
		r.drop(c)
	}
	return text[:whole:whole]
}
