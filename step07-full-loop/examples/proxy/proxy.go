package main

import (
	"errors"
	"log"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
)

type proxy struct {
	ln             *sock.Listener
	loop           *ae.Loop
	host           string
	port           uint16
	timeout, grace time.Duration

	tunnels  map[*tunnel]bool // those that are open
	draining bool
	buf      [64 << 10]byte
}

// A tunnel is one client, and our connection to the server on its behalf.
type tunnel struct {
	client, server int // server is -1 until there is a socket
	timer          *ae.Timer
	finished       int // directions that have reached end of file
}

func (p *proxy) serve() error {
	if err := unix.SetNonblock(p.ln.FD, true); err != nil {
		return err
	}
	if err := p.loop.AddFileEvent(p.ln.FD, ae.Readable, func(int) { p.admit(p.ln.AcceptPending()) }); err != nil {
		return err
	}
	return p.loop.Run()
}

func (p *proxy) admit(fds []int) {
	for _, fd := range fds {
		t := &tunnel{client: fd, server: -1}
		p.tunnels[t] = true
		t.timer = p.loop.AddTimeEvent(ae.TimeEvent{After: p.timeout, Fire: func() { p.abort(t, unix.ETIMEDOUT) }})
		p.lookUp(t)
	}
}

// drain takes no more clients. The loop stops when the last tunnel has closed.
func (p *proxy) drain() {
	p.draining = true
	p.loop.RemoveFileEvent(p.ln.FD, ae.Readable)
	p.admit(p.ln.Drain())
	if len(p.tunnels) == 0 {
		p.loop.Stop()
	}
	p.loop.AddTimeEvent(ae.TimeEvent{After: p.grace, Fire: func() {
		for t := range p.tunnels {
			p.abort(t, errors.New("still open at the end of -grace"))
		}
	}})
}

// abort resets both connections. An ordinary close would give end of file, and
// a stream that was cut short would look complete.
func (p *proxy) abort(t *tunnel, why error) {
	log.Printf("tunnel to %s port %d: %v", p.host, p.port, why)
	for _, fd := range []int{t.client, t.server} {
		_ = unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}) // it may have gone already
	}
	p.close(t)
}

func (p *proxy) close(t *tunnel) {
	p.loop.RemoveTimeEvent(t.timer)
	p.release(t.client)
	p.release(t.server)
	delete(p.tunnels, t)
	if p.draining && len(p.tunnels) == 0 {
		p.loop.Stop()
	}
}

func (p *proxy) release(fd int) {
	p.loop.RemoveFileEvent(fd, ae.Readable|ae.Writable)
	unix.Close(fd)
}
