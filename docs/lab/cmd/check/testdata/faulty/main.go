// Faulty is an echo server on poll(2). It is right, but for the one fault that
// -fault names.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

var (
	fault   = flag.String("fault", "", "what to get wrong")
	clients = map[int]*client{}
	former  = map[int]*client{}
	buf     = make([]byte, 64<<10)
)

func it(does string) bool { return *fault == does }

type client struct {
	fd           int
	owed         []byte
	eof, stalled bool
}

func main() {
	addr := flag.String("addr", "", "")
	flag.Parse()
	time.Sleep(1) // the runtime opens its poller at its first timer
	ln, err := sock.Listen(*addr)
	switch {
	case err != nil, it("exits at once"):
		os.Exit(0)
	case it("prints port 0"):
		fmt.Println("listening on", *addr)
	case !it("prints nothing"):
		fmt.Println("listening on", ln.Addr)
	}
	_ = unix.SetNonblock(ln.FD, true)
	for resting := false; ; {
		fds, timeout := []unix.PollFd{{Fd: int32(ln.FD), Events: unix.POLLIN}}, -1
		switch {
		case resting:
			fds[0].Events, timeout = 0, 200
		case it("serves one client") && len(clients) > 0:
			fds[0].Events = 0
		case it("waits with a timeout of 0"):
			timeout = 0
		case it("wakes every 5 ms"):
			timeout = 5
		}
		for fd, c := range clients {
			fds = append(fds, unix.PollFd{Fd: int32(fd), Events: c.interest()})
		}
		if _, err := unix.Poll(fds, timeout); err != nil && it("gives up on EINTR") {
			log.Fatal(err)
		}
		for _, p := range fds[1:] {
			if c := clients[int(p.Fd)]; p.Revents != 0 || it("reads every client") || it("calls recv on every client") {
				for c.step(p.Revents) && it("reads until EAGAIN") {
					time.Sleep(time.Millisecond) // work, so that a sender can keep ahead
				}
			}
		}
		resting = fds[0].Revents != 0 && !accept(ln.FD) && !it("spins on EMFILE")
	}
}

func accept(ln int) bool {
	fd, _, err := unix.Accept(ln)
	if err != nil {
		if it("gives up on EMFILE") {
			log.Fatal(err)
		}
		return false
	}
	clients[fd] = &client{fd: fd}
	_ = unix.SetNonblock(fd, !it("blocks in write"))
	switch {
	case it("accepts once"):
		_ = unix.Shutdown(ln, unix.SHUT_RD)
	case it("has select's limit"):
		new(unix.FdSet).Set(fd)
	case it("keeps a closed client's state") && former[fd] != nil:
		clients[fd].owed = former[fd].owed
	}
	return true
}

func (c *client) reading() bool {
	ahead := it("buffers without limit") || it("closes with bytes owed") || it("never waits to write") || it("watches end of file")
	return !c.eof && (len(c.owed) == 0 || ahead && (len(c.owed) < 16<<20 || it("buffers without limit")))
}

func (c *client) interest() (events int16) {
	if c.reading() || it("watches input that it will not read") || c.eof && it("watches end of file") {
		events |= unix.POLLIN
	}
	if len(c.owed) > 0 && !it("never waits to write") || it("always waits to write") || c.stalled && it("leaves write interest on") {
		events |= unix.POLLOUT
	}
	return events
}

// step reports whether it read anything.
func (c *client) step(events int16) bool {
	var n int
	var err error
	if c.reading() && !it("never reads") {
		if it("calls recv on every client") {
			n, _, err = unix.Recvfrom(c.fd, buf, 0)
		} else {
			n, err = unix.Read(c.fd, buf)
		}
		c.eof = n == 0
		c.keep(buf[:max(n, 0)])
	}
	for again := true; again && len(c.owed) > 0 && (err == nil || errors.Is(err, unix.EAGAIN)); {
		var sent int
		if sent, err = unix.Write(c.fd, c.owed); it("ignores write's count") {
			sent = len(c.owed)
		}
		c.owed = c.owed[max(sent, 0):]
		again = err == nil && it("takes EAGAIN for an error")
		c.stalled = c.stalled || len(c.owed) > 0
	}
	failed := err != nil && (!errors.Is(err, unix.EAGAIN) || it("takes EAGAIN for an error")) || events&unix.POLLERR != 0
	switch {
	case failed && it("dies of a reset"):
		log.Fatal(err)
	case failed && it("leaks a failed client"), c.eof && it("never closes"):
		delete(clients, c.fd)
	case failed, c.eof && (len(c.owed) == 0 || it("closes with bytes owed")):
		former[c.fd] = c
		delete(clients, c.fd)
		unix.Close(c.fd)
		return false
	}
	return n > 0
}

func (c *client) keep(data []byte) {
	switch {
	case it("keeps a slice of the shared buffer"):
		c.owed = data
		return
	case it("writes its whole buffer"):
		data = buf
	case it("treats bytes as text"):
		data = bytes.ToValidUTF8(data, []byte("?"))
	case it("fills the memory"):
		for {
			c.owed = append(c.owed, buf...)
		}
	}
	c.owed = append(c.owed, data...)
}
