package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/lab/internal/measure"
)

// A client uses keys of its own, so it knows every byte that it should get back.
type client struct {
	*wave
	id     int
	random *rand.Rand
	conn   *echocheck.Client
	count  int // what its counter should hold, from one connection to the next
}

var (
	actions = []func(*client) error{
		(*client).pipeline, (*client).pipeline, (*client).transaction, (*client).largeValue,
		(*client).blockUntilPushed, (*client).blockUntilTimeout, (*client).listenAWhile,
	}
	exits = []func(*client) error{
		(*client).quit, (*client).halfClose, (*client).vanishMidRequest, (*client).vanishOwedReplies,
		(*client).vanishBlocked, (*client).subscribe,
	}
)

// live connects, acts and vanishes, over and over, until ctx ends.
func (c *client) live(ctx context.Context) error {
	for c.pause(ctx) {
		if err := c.visit(ctx); err != nil {
			return err
		}
	}
	return c.server.expectInt("DEL "+c.key("count"), min(c.count, 1))
}

func (c *client) visit(ctx context.Context) (err error) {
	if c.conn, err = echocheck.Dial(c.server.Addr, patience); err != nil {
		return err
	}
	defer c.vanish()
	c.connections.Add(1)
	for n := c.random.IntN(40); n > 0 && c.pause(ctx); n-- {
		if err := actions[c.random.IntN(len(actions))](c); err != nil {
			return err
		}
		c.actions.Add(1)
	}
	return exits[c.random.IntN(len(exits))](c)
}

func (c *client) pause(ctx context.Context) bool {
	return measure.Sleep(ctx, time.Duration(c.random.Int64N(int64(2*c.rest)))) == nil
}

// vanish closes the connection or resets it. A second time does nothing.
func (c *client) vanish() {
	if c.random.IntN(2) == 0 {
		_ = c.conn.Reset()
	}
	c.conn.Close()
}

func (c *client) key(kind string) string { return kind + ":" + strconv.Itoa(c.id) }

func (c *client) send(requests string) error { return c.conn.Send([]byte(requests)) }

func (c *client) expect(replies string) error {
	c.checked.Add(int64(len(replies)))
	return c.conn.Expect([]byte(replies))
}

func (c *client) ask(requests, replies string) error {
	if err := c.send(requests); err != nil {
		return err
	}
	return c.expect(replies)
}

var bulk = echocheck.Bulk

// increments returns n requests, and replies that show any gap or swap.
func (c *client) increments(n int) (requests, replies string) {
	var counts []byte
	for range n {
		c.count++
		counts = fmt.Appendf(counts, ":%d\r\n", c.count)
	}
	return strings.Repeat("*2\r\n"+bulk("INCR")+bulk(c.key("count")), n), string(counts)
}

func (c *client) pipeline() error { return c.ask(c.increments(1 + c.random.IntN(200))) }

func (c *client) transaction() error {
	requests, replies := c.increments(3)
	return c.ask("MULTI\n"+requests+"EXEC\n", "+OK\r\n+QUEUED\r\n+QUEUED\r\n+QUEUED\r\n*3\r\n"+replies)
}

// largeValue leaves its key for serverCron to remove.
func (c *client) largeValue() error {
	key, from := c.key("value"), c.random.IntN(1<<20)
	value := bulk(string(echocheck.Numbered()[from:][:c.random.IntN(1<<c.random.IntN(19))]))
	return c.ask("*3\r\n"+bulk("SET")+bulk(key)+value+strings.Repeat("GET "+key+"\n", 3)+"PEXPIRE "+key+" 100\n",
		"+OK\r\n"+strings.Repeat(value, 3)+":1\r\n")
}

// block returns once BLPOP has been read, which it has if the PING before it has.
func (c *client) block(then string) error {
	return c.ask(fmt.Sprintf("PING\nBLPOP nobody %s %d\n%s", c.key("jobs"), 600*c.random.IntN(5), then), "+PONG\r\n")
}

func (c *client) blockUntilPushed() error {
	requests, replies := c.increments(5)
	if err := c.block(requests); err != nil {
		return err
	}
	if err := c.server.expectInt("RPUSH "+c.key("jobs")+" job", 1); err != nil {
		return err
	}
	return c.expect("*2\r\n" + bulk(c.key("jobs")) + bulk("job") + replies)
}

func (c *client) blockUntilTimeout() error {
	requests, replies := c.increments(5)
	return c.ask(fmt.Sprintf("BLPOP nobody 0.%03d\n%s", 1+c.random.IntN(300), requests), "*-1\r\n"+replies)
}

func (c *client) subscribe() error {
	return c.ask("SUBSCRIBE ticks\n", "*3\r\n"+bulk("subscribe")+bulk("ticks")+":1\r\n")
}

// listenAWhile checks that the ticks count up without a gap, until it unsubscribes.
func (c *client) listenAWhile() error {
	if err := c.subscribe(); err != nil {
		return err
	}
	const farewell = "*3\r\n$11\r\nunsubscribe\r\n$5\r\nticks\r\n:0\r\n"
	const tickFormat = "*3\r\n$7\r\nmessage\r\n$5\r\nticks\r\n$9\r\n%09d\r\n"
	frame := make([]byte, len(fmt.Sprintf(tickFormat, 0)))
	_ = c.conn.SetReadDeadline(time.Now().Add(patience)) // if this fails, so will the read
	for heard, first := 0, 0; ; heard++ {
		if _, err := io.ReadFull(c.conn, frame[:len(farewell)]); err != nil || string(frame[:len(farewell)]) == farewell {
			return err
		}
		if _, err := io.ReadFull(c.conn, frame[len(farewell):]); err != nil {
			return err
		}
		if heard == 0 {
			first, _ = strconv.Atoi(string(frame[len(frame)-11:][:9])) // a bad number fails the comparison
		}
		if want := fmt.Sprintf(tickFormat, first+heard); string(frame) != want {
			return fmt.Errorf("heard %q, not %q", frame, want)
		}
		c.checked.Add(int64(len(frame)))
		if heard == 2 {
			if err := c.send("UNSUBSCRIBE\n"); err != nil {
				return err
			}
		}
	}
}

func (c *client) quit() error {
	return errors.Join(c.ask("QUIT\nINCR "+c.key("count")+"\n", "+OK\r\n"), c.conn.ExpectEOF())
}

func (c *client) halfClose() error {
	requests, replies := c.increments(100)
	return errors.Join(c.send(requests), c.conn.CloseWrite(), c.expect(replies), c.conn.ExpectEOF())
}

func (c *client) vanishMidRequest() error {
	return c.send("MULTI\nINCR " + c.key("count") + "\n*2\r\n$4\r\nECHO\r\n$100000\r\nunfinished")
}

func (c *client) vanishOwedReplies() error {
	return c.send(strings.Repeat("COMMAND DOCS\n", 30))
}

func (c *client) vanishBlocked() error {
	if err := c.block(""); err != nil {
		return err
	}
	c.vanish()
	// DEL finds the list only if the element was not handed to the departed.
	return errors.Join(c.server.expectInt("RPUSH "+c.key("jobs")+" job", 1), c.server.expectInt("DEL "+c.key("jobs"), 1))
}
