// Package echocheck is the echo suite: what any echo server must do, judged
// from outside. Every step's tests run it, and so does `make check`.
package echocheck

import (
	"fmt"
	"time"
)

// A Check is one thing that an echo server must do.
type Check struct {
	Name       string // the fact that it establishes
	Cause      string // what is usually wrong when it fails
	Chapter    int    // where to read about that
	Concurrent bool   // it needs two clients served at once

	run func(c *Client, dial dialer) error
}

// A dialer opens another client, which is closed when the check ends.
type dialer func() (*Client, error)

// Checks is the suite, simplest first. Each Cause assumes that the checks
// before it have passed.
var Checks = []Check{
	{
		Name: "a line comes back", run: line, Chapter: 1,
		Cause: "the server does not write back exactly the n bytes that read returned",
	},
	{
		Name: "one client follows another", run: succession, Chapter: 1,
		Cause: "the server accepts only once, or does not take a read of 0 bytes as end of file",
	},
	{
		Name: "any bytes come back, in any pieces", run: pieces, Chapter: 1,
		Cause: "the server reads only once, waits for a newline, or treats bytes as text",
	},
	{
		Name: "a slow reader gets every byte", run: slowReader, Chapter: 2,
		Cause: "write took only part of the data, or said EAGAIN, and the rest was not kept for later",
	},
	{
		Name: "a half-closed client gets every byte, then end of file", run: halfClose, Chapter: 2,
		Cause: "the server closes at end of file with bytes still owed, or never closes",
	},
	{
		Name: "a reset harms nobody else", run: reset, Chapter: 2,
		Cause: "an error from read or write, or SIGPIPE, ends the server and not just that client",
	},
	{
		Name: "many clients are served at once", run: crowd, Chapter: 2, Concurrent: true,
		Cause: "the server blocks on one client while the others wait",
	},
	{
		Name: "a client that never reads holds nobody up", run: neverReads, Chapter: 3, Concurrent: true,
		Cause: "the server blocks or loops in write, where it should wait for the socket to be writable",
	},
	{
		Name: "a client that sends flat out holds nobody up", run: flatOut, Chapter: 4, Concurrent: true,
		Cause: "the server reads one client until EAGAIN, with no limit on its share of a turn",
	},
}

// Run tries the check on the server at addr. It gives up on a server that is
// silent for patience.
func (check Check) Run(addr string, patience time.Duration) error {
	var clients []*Client
	defer func() {
		for _, c := range clients {
			c.Close()
		}
	}()
	dial := func() (*Client, error) {
		c, err := Dial(addr, patience)
		if err == nil {
			clients = append(clients, c)
		}
		return c, err
	}
	c, err := dial()
	if err != nil {
		return err
	}
	return check.run(c, dial)
}

func line(c *Client, _ dialer) error {
	if err := c.RoundTrip("hello\n"); err != nil {
		return err
	}
	return c.expectNoMore("hello\n")
}

func pieces(c *Client, _ dialer) error {
	every := make([]byte, 256)
	for i := range every {
		every[i] = byte(i)
	}
	for _, piece := range []string{"a longer line\r\n", "he", "l", "lo\n", string(every)} {
		if err := c.RoundTrip(piece); err != nil {
			return err
		}
	}
	return nil
}

func succession(c *Client, dial dialer) error {
	if err := c.RoundTrip("first\n"); err != nil {
		return err
	}
	c.Close()
	return newcomer(dial)
}

func slowReader(c *Client, _ dialer) error { return flood(c, func() error { return nil }) }

func halfClose(c *Client, _ dialer) error {
	if err := flood(c, c.CloseWrite); err != nil {
		return err
	}
	return c.ExpectEOF()
}

// flood sends 8 MiB, and reads none of it back until it has to.
func flood(c *Client, afterSending func() error) error {
	data := Numbered()
	stalled, sendErr := make(chan struct{}), make(chan error, 1)
	go func() {
		sent := c.Stall(data)
		if sent < len(data) {
			close(stalled)
		} else {
			defer close(stalled)
		}
		if err := c.Send(data[sent:]); err != nil {
			sendErr <- err
			return
		}
		sendErr <- afterSending()
	}()
	<-stalled
	// Lateness is the stimulus: the server has to fill its send buffer.
	time.Sleep(50 * time.Millisecond)
	if err := c.Expect(data); err != nil {
		return err
	}
	return <-sendErr
}

func reset(c *Client, dial dialer) error {
	for _, unread := range [][]byte{nil, Numbered()} {
		err := c.RoundTrip("before the reset\n")
		if err != nil {
			return err
		}
		c.Stall(unread)
		if err := c.Reset(); err != nil {
			return err
		}
		if c, err = dial(); err != nil {
			return fmt.Errorf("after a reset: %w", err)
		}
	}
	return c.RoundTrip("after the reset\n")
}

func crowd(c *Client, dial dialer) error {
	clients := []*Client{c}
	for len(clients) < 20 {
		next, err := dial()
		if err != nil {
			return err
		}
		clients = append(clients, next)
	}
	for round := range 3 {
		for i, c := range clients {
			if err := c.RoundTrip(fmt.Sprintf("client %d, round %d\n", i+1, round+1)); err != nil {
				return fmt.Errorf("client %d of %d: %w", i+1, len(clients), err)
			}
		}
	}
	return nil
}

// neverReads tries again for as long as the server takes more, since one that is
// merely slow may answer a newcomer before its send buffer is full.
func neverReads(c *Client, dial dialer) error {
	for range 4 {
		sent := c.Stall(Numbered())
		if err := newcomer(dial); err != nil || sent == 0 {
			return err
		}
	}
	return nil
}

func flatOut(c *Client, dial dialer) error {
	if err := c.RoundTrip("warming up\n"); err != nil {
		return err
	}
	go func() {
		for c.Send(Numbered()) == nil { // until the check ends and closes c
			continue
		}
	}()
	if err := c.Expect(Numbered()[:1<<20]); err != nil {
		return err
	}
	go func() {
		buf := make([]byte, 1<<20)
		for err := error(nil); err == nil; {
			_, err = c.read(buf)
		}
	}()
	return newcomer(dial)
}

func newcomer(dial dialer) error {
	c, err := dial()
	if err == nil {
		err = c.RoundTrip("my turn\n")
	}
	if err != nil {
		return fmt.Errorf("the next client: %w", err)
	}
	return nil
}
