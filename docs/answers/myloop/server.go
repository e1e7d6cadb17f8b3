package main

import (
	"errors"
	"fmt"
	"log"
	"time"

	"golang.org/x/sys/unix"
)

type server struct {
	loop        *loop
	main, admin *port
	idle        time.Duration // how long a client may be silent, or 0
	db          *database
	echoed      int // bytes read from echo clients
	stopping    bool
	buf         [16 << 10]byte // shared, as only one client is read at a time
}

func (s *server) echo(c *client, data []byte) {
	s.echoed += len(data)
	c.owed = append(c.owed, data...)
}

// stop lets nobody else in, and says goodbye to those who are here.
func (s *server) stop() {
	s.stopping = true
	s.main.close()
	s.admin.close()
}

func (s *server) finished() bool {
	return s.stopping && len(s.main.clients)+len(s.admin.clients) == 0
}

// A port is a listener, and the clients that came through it.
type port struct {
	server    *server
	fd        int // the listener, or -1
	clients   map[int]*client
	receive   func(c *client, data []byte) // must copy any data that it keeps
	readAhead bool                         // whether to read from a client that is owed bytes
	failing   bool                         // whether the last accept failed
}

func newPort(s *server, receive func(*client, []byte)) *port {
	return &port{server: s, fd: -1, clients: map[int]*client{}, receive: receive}
}

func (p *port) open(label, addr string) error {
	fd, bound, err := listen(addr)
	if err != nil {
		return fmt.Errorf("listen on %s: %w", addr, err)
	}
	p.fd = fd
	fmt.Println(label, "on", bound)
	return p.server.loop.watch(fd, p.onReadable, nil)
}

func (p *port) onReadable() {
	fd, err := accept(p.fd)
	if errors.Is(err, unix.EAGAIN) {
		return
	} else if err != nil {
		p.rest(err)
		return
	}
	p.failing = false
	c := &client{server: p.server, port: p, fd: fd}
	p.clients[fd] = c
	c.timer.fire = c.drop
	c.touch()
	c.settle()
}

// rest stops accepting for a moment. With no descriptor free, the client stays
// queued, and the listener would wake the loop again at once.
func (p *port) rest(why error) {
	if !p.failing {
		log.Print("accept: ", why)
	}
	p.failing = true
	l := p.server.loop
	l.forget(p.fd)
	l.after(100*time.Millisecond, func() {
		if p.fd < 0 {
			return
		}
		if err := l.watch(p.fd, p.onReadable, nil); err != nil {
			p.rest(err)
		}
	})
}

func (p *port) close() {
	if p.fd >= 0 {
		p.server.loop.forget(p.fd)
		unix.Close(p.fd)
		p.fd = -1
	}
	for _, c := range p.clients {
		c.end()
		c.settle()
	}
}
