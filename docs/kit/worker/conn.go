//go:build js

package worker

import (
	"bytes"
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
	"time"

	"eventloop/docs/kit/kernel/bridge"
)

// A Conn is a client's end of a connection to a [Program].
type Conn struct {
	server          *Program
	id              int
	addr            netip.AddrPort
	changed         chan struct{} // closed and replaced after anything happens
	refusal         error
	input           bytes.Buffer
	room, taken     int
	readBy, writeBy time.Time

	answered, eof, reset, gone, closed, abrupt bool
}

var lastID int

// Dial connects to whichever program has the port, which may be this one.
func Dial(address string) (*Conn, error) {
	addr, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
	}
	lastID++
	server, id := ports[int(addr.Port())], lastID
	if server == nil && bridge.Inward == nil {
		return nil, syscall.ECONNREFUSED
	} else if server == nil {
		server, id, bridge.Outward = self, -id, self.receive
	}
	c := &Conn{server: server, id: id, addr: addr, changed: make(chan struct{}), room: bridge.Window}
	server.conns[c.id] = c
	c.send(bridge.Message{Op: bridge.Dial, N: int(addr.Port())})
	// A real kernel would answer for a program that is too busy to.
	if _ = c.await(new(time.Now().Add(time.Second)), func() bool { return c.answered }); c.refusal != nil {
		delete(server.conns, c.id)
		return nil, c.refusal
	}
	return c, nil
}

func (c *Conn) send(m bridge.Message) {
	m.Conn = c.id
	c.server.send(m)
}

func (c *Conn) receive(m bridge.Message) {
	switch m.Op {
	case bridge.Dial:
		if !c.answered && m.N != 0 {
			c.refusal, c.reset = syscall.Errno(m.N), true
		}
		c.answered = true
	case bridge.Data:
		c.input.Write(m.Bytes)
	case bridge.Taken:
		c.room += m.N
	case bridge.End:
		c.eof = true
	case bridge.Reset:
		c.reset = true
	}
	c.wake()
}

func (c *Conn) wake() {
	close(c.changed)
	c.changed = make(chan struct{})
}

func (c *Conn) await(deadline *time.Time, ready func() bool) error {
	for !c.closed && !ready() {
		var late <-chan time.Time
		if !deadline.IsZero() {
			late = time.After(time.Until(*deadline))
		}
		select {
		case <-c.changed:
		case <-late:
			return os.ErrDeadlineExceeded
		}
	}
	if c.closed {
		return net.ErrClosed
	}
	return nil
}

func (c *Conn) Read(p []byte) (int, error) {
	if err := c.await(&c.readBy, func() bool { return c.input.Len() > 0 || c.eof || c.reset }); err != nil {
		return 0, err
	} else if c.input.Len() == 0 && c.reset {
		return 0, syscall.ECONNRESET
	} else if c.input.Len() == 0 {
		return 0, io.EOF
	}
	n, _ := c.input.Read(p)
	if c.taken += n; c.taken >= bridge.Window/2 {
		c.send(bridge.Message{Op: bridge.Taken, N: c.taken})
		c.taken = 0
	}
	return n, nil
}

func (c *Conn) Write(p []byte) (sent int, _ error) {
	for sent < len(p) {
		if err := c.await(&c.writeBy, func() bool { return c.room > 0 || c.reset || c.gone }); err != nil {
			return sent, err
		} else if c.reset || c.gone {
			return sent, syscall.EPIPE
		}
		part := p[sent:min(len(p), sent+c.room)]
		c.send(bridge.Message{Op: bridge.Data, Bytes: part})
		sent, c.room = sent+len(part), c.room-len(part)
	}
	return sent, nil
}

// CloseWrite says that no more will be sent.
func (c *Conn) CloseWrite() error {
	c.send(bridge.Message{Op: bridge.End})
	return nil
}

// Close hangs up. As on a real system, that is a reset if input is unread.
func (c *Conn) Close() error {
	if c.closed {
		return net.ErrClosed
	} else if c.closed = true; c.abrupt || c.input.Len() > 0 {
		c.send(bridge.Message{Op: bridge.Reset})
	} else {
		c.send(bridge.Message{Op: bridge.Close})
	}
	delete(c.server.conns, c.id)
	c.wake()
	return nil
}

// SetLinger with 0 makes Close a reset.
func (c *Conn) SetLinger(seconds int) error {
	c.abrupt = seconds == 0
	return nil
}

// SetReadDeadline is as for any [net.Conn].
func (c *Conn) SetReadDeadline(t time.Time) error { return c.set(t, c.writeBy) }

// SetWriteDeadline is as for any [net.Conn].
func (c *Conn) SetWriteDeadline(t time.Time) error { return c.set(c.readBy, t) }

// SetDeadline is as for any [net.Conn].
func (c *Conn) SetDeadline(t time.Time) error { return c.set(t, t) }

// LocalAddr is as for any [net.Conn].
func (c *Conn) LocalAddr() net.Addr { return &net.TCPAddr{Port: c.id} }

// RemoteAddr is as for any [net.Conn].
func (c *Conn) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(c.addr) }

func (c *Conn) set(readBy, writeBy time.Time) error {
	c.readBy, c.writeBy = readBy, writeBy
	c.wake()
	return nil
}
