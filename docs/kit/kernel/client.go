package kernel

import (
	"io"
	"net/netip"
	"syscall"
)

// A Client is the far end of a connection, or of standard input. It is outside
// the process: it has no descriptor, and the observer does not see what it does.
// Only Wait blocks.
type Client struct {
	Name string

	k      *Kernel
	end    object
	closed bool
}

// Dial connects a client to the listener at addr, or for the zero addr to the
// first listener. It fails with ECONNREFUSED if there is none, and with EAGAIN
// while the backlog is full.
func (k *Kernel) Dial(name string, addr netip.AddrPort) (*Client, error) {
	return k.DialFrom(name, netip.AddrPort{}, addr)
}

// DialFrom is Dial for a client that has an address of its own.
func (k *Kernel) DialFrom(name string, from, addr netip.AddrPort) (*Client, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, s := range k.bound {
		if !addr.IsValid() && s.listening {
			addr = s.local
		}
	}
	s := k.newSocket()
	s.local, s.client = from, &Client{Name: name, k: k, end: s}
	if err := s.dial(addr); err != nil {
		return nil, err
	}
	return s.client, nil
}

func clientOf(o object) *Client {
	if s, ok := o.(*socket); ok && s.peer != nil {
		return s.peer.client
	}
	return nil
}

// use runs f with the lock held, unless the client has been closed.
func (c *Client) use(f func() error) error {
	c.k.mu.Lock()
	defer c.k.mu.Unlock()
	if c.closed {
		return syscall.EBADF
	}
	return f()
}

// Write sends as much of p as there is room for. If that is not all, the error
// says why: EAGAIN if the buffers are full.
func (c *Client) Write(p []byte) (sent int, err error) {
	err = c.use(func() (err error) {
		for n := 0; sent < len(p) && err == nil; sent += n {
			n, err = c.end.write(p[sent:], 0)
		}
		return err
	})
	return sent, err
}

// Read takes what has arrived. It fails with EAGAIN if nothing has, and with
// io.EOF if nothing will. A client stops reading by not calling it.
func (c *Client) Read(p []byte) (n int, err error) {
	err = c.use(func() (err error) {
		if n, err = c.end.read(p, 0); n == 0 && err == nil && len(p) > 0 {
			return io.EOF
		}
		return err
	})
	return n, err
}

// CloseWrite says that the client will send no more. It can still read.
func (c *Client) CloseWrite() error {
	if s, ok := c.end.(*socket); ok {
		return c.use(func() error { return s.shutdown(false, true) })
	}
	return c.Close()
}

// Close hangs up. As on a real system, that is a reset if input is unread.
func (c *Client) Close() error { return c.hangUp(false) }

// Reset hangs up abruptly, as a client that crashes may.
func (c *Client) Reset() error { return c.hangUp(true) }

func (c *Client) hangUp(reset bool) error {
	return c.use(func() error {
		if s, ok := c.end.(*socket); ok && reset && s.connected() {
			s.abort()
		}
		c.closed = true
		c.end.close()
		return nil
	})
}

// Dropped reports whether the process has closed its end of the connection.
func (c *Client) Dropped() bool {
	c.k.mu.Lock()
	defer c.k.mu.Unlock()
	s, ok := c.end.(*socket)
	return ok && s.peer.closed
}

// Unread returns how many bytes have reached the client and not been read.
func (c *Client) Unread() int {
	c.k.mu.Lock()
	defer c.k.mu.Unlock()
	if s, ok := c.end.(*socket); ok {
		return len(s.receive.data)
	}
	return 0
}

// Wait sleeps until the client is ready for one of events, has failed, or is closed.
func (c *Client) Wait(events Events) {
	c.k.mu.Lock()
	defer c.k.mu.Unlock()
	for !c.closed && c.end.ready()&(events|unasked) == 0 {
		s := &sleeper{bell: make(chan struct{}, 1)}
		w := &waiter{wake: func(what Events) {
			if what&events != 0 {
				s.ring()
			}
		}}
		c.end.queue().join(w)
		c.k.mu.Unlock()
		<-s.bell
		c.k.mu.Lock()
		c.end.queue().leave(w)
	}
}
