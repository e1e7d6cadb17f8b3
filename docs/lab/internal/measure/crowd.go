// Package measure is what demo, compare and bench measure with: crowds of idle
// clients, round trips, CPU time and medians.
package measure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"eventloop/docs/kit/echocheck"
)

// The two ways in which a server can have no room for another client.
var (
	ErrKeptWaiting = echocheck.ErrKeptWaiting
	ErrTurnedAway  = echocheck.ErrTurnedAway
)

// IsFull reports whether err says that a server had no room, and not that the
// measurement went wrong.
func IsFull(err error) bool {
	return errors.Is(err, ErrKeptWaiting) || errors.Is(err, ErrTurnedAway)
}

// An Exchange is a request and its one right reply.
type Exchange = echocheck.Exchange

// Echo is an exchange with an echo server.
var Echo = echocheck.Hello

// A Crowd is an [echocheck.Crowd] that knows its server.
type Crowd struct {
	Addr     string
	Greeting Exchange
	Patience time.Duration // for any one reply

	Clients echocheck.Crowd
}

// Grow adds clients until there are n, or until the server is full.
func (c *Crowd) Grow(ctx context.Context, n int) error {
	return c.Clients.Grow(func() (*echocheck.Client, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return echocheck.Dial(c.Addr, c.Patience)
	}, c.Greeting, n)
}

// RoundTrips has the first client repeat its greeting for span, one at a time,
// while the rest stay idle. It returns how long each took.
func (c *Crowd) RoundTrips(ctx context.Context, span time.Duration) (trips []time.Duration, _ error) {
	for end := time.Now().Add(span); ctx.Err() == nil && (len(trips) == 0 || time.Now().Before(end)); {
		start := time.Now()
		if err := c.Clients[0].Ask(c.Greeting.Request, c.Greeting.Reply); err != nil {
			return nil, fmt.Errorf("the server stopped answering a client: %w", err)
		}
		trips = append(trips, time.Since(start))
	}
	return trips, ctx.Err()
}

// Close disconnects every client.
func (c *Crowd) Close() {
	c.Clients.Close()
	c.Clients = nil
}
