// Package measure is what demo, compare and bench measure with: crowds of idle
// clients, round trips, CPU time and medians.
package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

// The two ways in which a server can have no room for another client.
var (
	ErrKeptWaiting = errors.New("the next client gets no answer")
	ErrTurnedAway  = errors.New("the next client is turned away")
)

// IsFull reports whether err says that a server had no room, and not that the
// measurement went wrong.
func IsFull(err error) bool {
	return errors.Is(err, ErrKeptWaiting) || errors.Is(err, ErrTurnedAway)
}

// An Exchange is a request and its one right reply.
type Exchange struct{ Request, Reply string }

// Echo is an exchange with an echo server.
var Echo = Exchange{"ping\n", "ping\n"}

// batch is how many clients connect before we wait for the server to catch
// up: macOS queues only 128.
const batch = 100

// A Crowd is a set of clients, each of which has been answered once, so that
// the server is known to hold it, and has then gone quiet.
type Crowd struct {
	Addr     string
	Greeting Exchange
	Patience time.Duration // for any one reply

	Clients []*net.TCPConn
}

// Grow adds clients until there are n, or until the server is full.
func (c *Crowd) Grow(ctx context.Context, n int) error {
	for len(c.Clients) < n {
		if err := c.admit(ctx, min(batch, n-len(c.Clients))); err != nil {
			return err
		}
	}
	return nil
}

func (c *Crowd) admit(ctx context.Context, n int) error {
	var queue []*net.TCPConn
	defer func() { hangUp(queue) }()
	dialer := net.Dialer{Timeout: 10 * time.Second, KeepAlive: -1}
	for range n {
		conn, err := dialer.DialContext(ctx, "tcp", c.Addr)
		if err != nil {
			return err
		}
		queue = append(queue, conn.(*net.TCPConn))
		_, _ = io.WriteString(conn, c.Greeting.Request) // if this fails, so will the read
	}
	buf := make([]byte, len(c.Greeting.Reply))
	for ; len(queue) > 0; queue = queue[1:] {
		if err := c.expect(queue[0], buf); err != nil {
			return err
		}
		c.Clients = append(c.Clients, queue[0])
	}
	return nil
}

func (c *Crowd) expect(conn net.Conn, buf []byte) error {
	if err := conn.SetDeadline(time.Now().Add(c.Patience)); err != nil {
		return err
	}
	_, err := io.ReadFull(conn, buf)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return ErrKeptWaiting
	case err != nil:
		return ErrTurnedAway
	case string(buf) != c.Greeting.Reply:
		return fmt.Errorf("sent %q and got %q, not %q", c.Greeting.Request, buf, c.Greeting.Reply)
	}
	return nil
}

// RoundTrips has the first client repeat its greeting for span, one at a time,
// while the rest stay idle. It returns how long each took.
func (c *Crowd) RoundTrips(ctx context.Context, span time.Duration) ([]time.Duration, error) {
	conn, buf := c.Clients[0], make([]byte, len(c.Greeting.Reply))
	var trips []time.Duration
	for end := time.Now().Add(span); len(trips) == 0 || time.Now().Before(end); {
		start := time.Now()
		if err := conn.SetWriteDeadline(start.Add(c.Patience)); err != nil {
			return nil, err
		}
		if _, err := io.WriteString(conn, c.Greeting.Request); err != nil {
			return nil, err
		}
		if err := c.expect(conn, buf); IsFull(err) {
			return nil, errors.New("the server stopped answering a client")
		} else if err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
		trips = append(trips, time.Since(start))
	}
	return trips, nil
}

// Close disconnects every client.
func (c *Crowd) Close() {
	hangUp(c.Clients)
	c.Clients = nil
}

// hangUp resets, because each polite close would hold a port for a minute.
func hangUp(conns []*net.TCPConn) {
	for _, conn := range conns {
		_ = conn.SetLinger(0) // fails only if the server has reset it first
		conn.Close()
	}
}
