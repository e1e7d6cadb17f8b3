package main

import (
	"errors"
	"log"
	"time"

	"golang.org/x/sys/unix"
)

// grace is how long a client has to collect what it is owed, once we end it.
const grace = 2 * time.Second

// A client is one connection, on either port.
type client struct {
	server  *server
	port    *port
	fd      int
	owed    []byte // not yet written
	input   []byte // Redis requests that have not yet run
	wait    *wait  // set while it waits in BLPOP
	timer   timer  // drops it when its time is up
	eof     bool   // it will send no more
	ending  bool   // we will take no more
	dropped bool   // fd may be someone else's by now
}

func (c *client) onReadable() {
	c.read()
	c.flush()
}

func (c *client) read() {
	buf := c.server.buf[:]
	n, err := unix.Read(c.fd, buf)
	switch {
	case errors.Is(err, unix.EAGAIN): // nothing after all
	case err != nil, n == 0:
		c.eof = true
	case !c.ending:
		c.touch()
		c.port.receive(c, buf[:n])
	}
}

// flush writes once, as much as fits.
func (c *client) flush() {
	if len(c.owed) > 0 {
		n, err := unix.Write(c.fd, c.owed)
		switch {
		case errors.Is(err, unix.EAGAIN): // the send buffer is full
		case err != nil:
			c.owed, c.eof = nil, true // it has gone
		default:
			c.touch()
			c.owed = c.owed[n:]
		}
	}
	if len(c.owed) == 0 {
		c.owed = nil    // a quiet client holds no memory
		c.runRequests() // any that were held back; their replies leave in the next turn
	}
	c.settle()
}

// settle tells the loop what c now waits for, or drops c if that is nothing.
func (c *client) settle() {
	var onRead, onWrite func()
	switch {
	case len(c.owed) > 0:
		onWrite = c.flush
	case c.eof:
		c.drop()
		return
	case c.ending:
		// To close with input unread would reset the connection, and destroy
		// replies on their way. So send end of file, and wait for the client's.
		_ = unix.Shutdown(c.fd, unix.SHUT_WR) // if it has gone, read will say so
	}
	if !c.eof && (len(c.owed) == 0 || c.port.readAhead) {
		onRead = c.onReadable
	}
	if err := c.server.loop.watch(c.fd, onRead, onWrite); err != nil {
		log.Print("watch a client: ", err)
		c.drop()
	}
}

// touch notes that c is not silent.
func (c *client) touch() {
	if s := c.server; s.idle > 0 && !c.ending {
		s.loop.timers.set(&c.timer, time.Now().Add(s.idle))
	}
}

// end takes no more from c, but lets it collect what it is owed.
func (c *client) end() {
	c.unblock()
	c.ending = true
	c.input = nil
	c.server.loop.timers.set(&c.timer, time.Now().Add(grace))
}

func (c *client) drop() {
	c.unblock()
	c.timer.stop()
	c.server.loop.forget(c.fd)
	delete(c.port.clients, c.fd)
	unix.Close(c.fd)
	c.dropped = true
}
