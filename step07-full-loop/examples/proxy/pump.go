package main

import (
	"bytes"
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
)

// A pump is one direction of a tunnel. Like echo.Conn, it reads only when it
// owes nothing, so a slow reader slows the sender and costs us one buffer.
type pump struct {
	*proxy
	tunnel   *tunnel
	from, to int
	owed     []byte
}

// open starts both pumps, once the server is connected.
func (p *proxy) open(t *tunnel) {
	p.loop.RemoveTimeEvent(t.timer)
	p.loop.RemoveFileEvent(t.server, ae.Writable)
	up := &pump{proxy: p, tunnel: t, from: t.client, to: t.server}
	down := &pump{proxy: p, tunnel: t, from: t.server, to: t.client}
	up.check(errors.Join(
		p.loop.AddFileEvent(up.from, ae.Readable, up.read),
		p.loop.AddFileEvent(down.from, ae.Readable, down.read),
	))
}

func (p *pump) read(int) {
	n, err := unix.Read(p.from, p.buf[:])
	if err != nil {
		p.check(err)
		return
	} else if n == 0 {
		p.finish()
		return
	}
	sent, err := unix.Write(p.to, p.buf[:n])
	if p.check(err) && sent < n {
		p.owed = bytes.Clone(p.buf[max(sent, 0):n])
		p.loop.RemoveFileEvent(p.from, ae.Readable)
		p.check(p.loop.AddFileEvent(p.to, ae.Writable, p.write))
	}
}

func (p *pump) write(int) {
	sent, err := unix.Write(p.to, p.owed)
	if p.owed = p.owed[max(sent, 0):]; p.check(err) && len(p.owed) == 0 {
		p.owed = nil
		p.loop.RemoveFileEvent(p.to, ae.Writable)
		p.check(p.loop.AddFileEvent(p.from, ae.Readable, p.read))
	}
}

// finish passes end of file on. The other direction may have much left to say.
func (p *pump) finish() {
	p.loop.RemoveFileEvent(p.from, ae.Readable)
	if p.tunnel.finished++; p.tunnel.finished == 2 {
		p.close(p.tunnel)
	} else {
		_ = unix.Shutdown(p.to, unix.SHUT_WR) // if it has gone, the other pump will find out
	}
}

// check deals with err if it is a failure, and reports whether the pump may go on.
func (p *pump) check(err error) bool {
	switch {
	case err == nil, errors.Is(err, unix.EAGAIN):
		return true
	case errors.Is(err, unix.EPIPE):
		p.discard()
	default:
		p.abort(p.tunnel, err)
	}
	return false
}

// discard ends this direction alone. The peer at p.to has closed, but what it sent
// first may still be on its way to p.from, and a reset would destroy that. So
// p.from's input is thrown away until it has everything, or its time is up.
func (p *pump) discard() {
	const every, longest = 100 * time.Millisecond, 30 * time.Second
	t, deadline := p.tunnel, time.Now().Add(longest)
	delivered := func() bool { return t.finished == 1 && sock.Delivered(p.from) }
	p.loop.RemoveTimeEvent(t.timer)
	t.timer = p.loop.AddTimeEvent(ae.TimeEvent{Every: every, Fire: func() {
		if delivered() {
			p.close(t)
		} else if time.Now().After(deadline) {
			p.abort(t, unix.EPIPE)
		}
	}})
	p.loop.RemoveFileEvent(p.to, ae.Writable)
	p.check(p.loop.AddFileEvent(p.from, ae.Readable, func(int) {
		if delivered() {
			p.close(t) // with input unread, which tells the sender that it was lost
		} else if n, err := unix.Read(p.from, p.buf[:]); p.check(err) && n == 0 {
			p.loop.RemoveTimeEvent(t.timer) // with no more input, an ordinary close is safe
			p.finish()
		}
	}))
}
