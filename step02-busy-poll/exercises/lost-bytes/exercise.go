//go:build !solution

package main

import (
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

type client struct {
	fd     int
	outbox []byte
}

func serve(ln *sock.Listener) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	clients := map[int]*client{}
	buf := make([]byte, 64<<10)
	for {
		for _, fd := range ln.AcceptPending() {
			clients[fd] = &client{fd: fd}
		}
		for fd, c := range clients {
			if !c.step(buf) {
				delete(clients, fd)
				unix.Close(fd)
			}
		}
	}
}

// step does what it can without waiting, and reports whether to keep c.
func (c *client) step(buf []byte) bool {
	if len(c.outbox) == 0 {
		n, err := unix.Read(c.fd, buf)
		if err != nil || n == 0 {
			return errors.Is(err, unix.EAGAIN)
		}
		c.outbox = append(c.outbox, buf[:n]...)
	}
	return c.flush()
}

func (c *client) flush() bool {
	if _, err := unix.Write(c.fd, c.outbox); err != nil {
		return errors.Is(err, unix.EAGAIN)
	}
	c.outbox = c.outbox[:0]
	return true
}
