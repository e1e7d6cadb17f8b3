// Exercise chat-server is a chat room on package ae. README.md has the task.
package main

import (
	"bytes"
	"errors"
	"log"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
)

const (
	maxLine = 4 << 10
	maxOwed = 1 << 20
	// sendBuffer keeps the kernel from hiding megabytes of a slow reader's backlog.
	sendBuffer = 64 << 10
)

type room struct {
	loop    *ae.Loop
	clients map[int]*client
	buf     [16 << 10]byte // for any one read
}

type client struct {
	fd      int    // a non-blocking socket
	partial []byte // the start of a line that it has not finished
	owed    []byte // what it has yet to be sent
}

func main() { log.Fatal(serve(cli.Start(7))) }

func serve(ln *sock.Listener) error {
	loop, err := ae.New("")
	if err != nil {
		return err
	}
	defer loop.Close()
	r := &room{loop: loop, clients: map[int]*client{}}
	accept := func(int) {
		for _, fd := range ln.AcceptPending() {
			if err := r.join(fd); err != nil {
				ln.TurnAway(fd, err)
			}
		}
	}
	if err := errors.Join(unix.SetNonblock(ln.FD, true), loop.AddFileEvent(ln.FD, ae.Readable, accept)); err != nil {
		return err
	}
	return loop.Run()
}

func (r *room) join(fd int) error {
	if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, sendBuffer); err != nil {
		return err
	}
	c := &client{fd: fd}
	if err := r.loop.AddFileEvent(fd, ae.Readable, func(int) { r.read(c) }); err != nil {
		return err
	}
	r.clients[fd] = c
	r.send(c, []byte("welcome\n"))
	return nil
}

// drop closes c. It is safe while ranging over r.clients.
func (r *room) drop(c *client) {
	r.loop.RemoveFileEvent(c.fd, ae.Readable|ae.Writable)
	delete(r.clients, c.fd)
	unix.Close(c.fd)
}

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
