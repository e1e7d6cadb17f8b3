package main

import (
	"bytes"
	"errors"

	"golang.org/x/sys/unix"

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
		p.check(unix.Shutdown(p.to, unix.SHUT_WR))
	}
}

// check aborts the tunnel if err is a failure, and reports whether it is still open.
func (p *pump) check(err error) bool {
	if err != nil && !errors.Is(err, unix.EAGAIN) {
		p.abort(p.tunnel, err)
		return false
	}
	return true
}
