package echocheck

import (
	"errors"
	"fmt"
	"time"
)

// A Dialer connects one more client.
type Dialer func() (*Client, error)

// Hello is an exchange with an echo server.
var Hello = Exchange{"hello\n", "hello\n"}

// The two ways in which a server can have no room for another client.
var (
	ErrKeptWaiting = errors.New("the next client gets no answer")
	ErrTurnedAway  = errors.New("the next client is turned away")
)

// A Crowd is a set of clients, each of which has been answered once, so that
// the server is known to hold it, and has then gone quiet.
type Crowd []*Client

// Grow adds clients until there are n, or until the server is full.
func (crowd *Crowd) Grow(dial Dialer, greeting Exchange, n int) (err error) {
	var overflowed bool // a client that finds the listener's queue full tries again a second later
	timed := func() (*Client, error) {
		defer func(start time.Time) { overflowed = overflowed || time.Since(start) > time.Second/2 }(time.Now())
		return dial()
	}
	for len(*crowd) < n && err == nil {
		// Some listeners queue only five. But a server that looks at each of
		// thousands of clients in every turn must be given more at a time.
		batch := 4
		if len(*crowd) > 1200 && !overflowed {
			batch = 100
		}
		err = crowd.admit(timed, greeting, min(batch, n-len(*crowd)))
	}
	return err
}

func (crowd *Crowd) admit(dial Dialer, greeting Exchange, n int) (full error) {
	var queue, refused Crowd
	defer func() { append(refused, queue...).Close() }()
	for range n {
		c, err := dial()
		if err != nil {
			return err
		}
		queue = append(queue, c)
		_ = c.Send([]byte(greeting.Request)) // if this fails, so will the read
	}
	for ; len(queue) > 0; queue = queue[1:] {
		switch err := queue[0].Expect([]byte(greeting.Reply)); {
		case err == nil:
			*crowd = append(*crowd, queue[0])
		case errors.Is(err, ErrHung):
			return ErrKeptWaiting
		case garbled(err):
			return fmt.Errorf("client %d: %w", len(*crowd)+1, err)
		default:
			refused, full = append(refused, queue[0]), ErrTurnedAway
		}
	}
	return full
}

// Close resets every client, because each polite close would hold a port for a minute.
func (crowd Crowd) Close() {
	for _, c := range crowd {
		_ = c.Reset() // fails only if it is closed already
	}
}
