package echocheck

import (
	"time"

	"eventloop/docs/kit/worker"
)

// Dial connects, in a browser, to a program in another worker.
func Dial(addr string, patience time.Duration) (*Client, error) {
	conn, err := worker.Dial(addr)
	if err != nil {
		return nil, err
	}
	return &Client{conn, patience}, nil
}

// TCP returns a function that calls [Dial].
func TCP(addr string, patience time.Duration) Dialer {
	return func() (*Client, error) { return Dial(addr, patience) }
}

// SetReadBuffer does nothing, as the buffer is small already.
func (c *Client) SetReadBuffer(int) error { return nil }
