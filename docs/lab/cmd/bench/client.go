package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"eventloop/docs/kit/echocheck"
)

const patience = 30 * time.Second

// A call is a request in RESP, and the reply that it must get.
type call struct {
	request, want string
	replies       int
	loose         bool // the reply varies, and need only hold want
}

func ask(want string, args ...string) call { return call{array(args...), want, 1, false} }

func askLoosely(part string, args ...string) call { return call{array(args...), part, 1, true} }

// then joins two exact calls into one.
func (c call) then(next call) call {
	return call{c.request + next.request, c.want + next.want, c.replies + next.replies, false}
}

func same(c call) func(int) call { return func(int) call { return c } }

const okay, nullArray = "+OK\r\n", "*-1\r\n"

var ping = ask("+PONG\r\n", "PING")

func integer(n int) string { return ":" + strconv.Itoa(n) + "\r\n" }

var bulk = echocheck.Bulk

func array(items ...string) string {
	var b strings.Builder
	b.WriteString("*" + strconv.Itoa(len(items)) + "\r\n")
	for _, item := range items {
		b.WriteString(bulk(item))
	}
	return b.String()
}

// key is spelt as redis-benchmark spells its keys.
func key(i int) string { return "key:" + strconv.Itoa(1e12 + i)[1:] }

// value is different for every i, so that a mix-up is noticed.
func value(i int) string { return "v:" + strconv.Itoa(1e8 + i)[1:] }

func setKey(i int) call { return ask(okay, "SET", key(i), value(i)) }

func getKey(i int) call { return ask(bulk(value(i)), "GET", key(i)) }

// A client shares no code with step 07, so that it can be a judge of it.
type client struct {
	net.Conn
	in    *bufio.Reader
	reply []byte // the latest
}

func dial(addr string) (*client, error) {
	conn, err := net.DialTimeout("tcp", addr, patience)
	if err != nil {
		return nil, err
	}
	return &client{Conn: conn, in: bufio.NewReaderSize(conn, 16<<10)}, nil
}

func (c *client) pipeline(n, depth int, at func(i int) call) error {
	var (
		batch    []call
		requests []byte
	)
	for i := 0; i < n; {
		batch, requests = batch[:0], requests[:0]
		for ; i < n && len(batch) < depth; i++ {
			next := at(i)
			batch, requests = append(batch, next), append(requests, next.request...)
		}
		if err := c.SetDeadline(time.Now().Add(patience)); err != nil {
			return err
		}
		if _, err := c.Write(requests); err != nil {
			return err
		}
		for _, sent := range batch {
			if err := c.expect(sent); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *client) expect(sent call) error {
	c.reply = c.reply[:0]
	for range sent.replies {
		if err := c.readReply(); err != nil {
			return fmt.Errorf("sent %.60q, then: %w", sent.request, err)
		}
	}
	if string(c.reply) == sent.want || sent.loose && c.reply[0] != '-' && bytes.Contains(c.reply, []byte(sent.want)) {
		return nil
	}
	return fmt.Errorf("a wrong reply\n  sent %.50q\n  got  %.50q (%d bytes)\n  want %.50q (%d bytes)",
		sent.request, c.reply, len(c.reply), sent.want, len(sent.want))
}

// readReply appends one whole RESP2 reply to c.reply.
func (c *client) readReply() error {
	for owed := 1; owed > 0; owed-- {
		line, err := c.in.ReadSlice('\n')
		if err != nil {
			return err
		}
		c.reply = append(c.reply, line...)
		kind := line[0]
		if kind != '*' && kind != '$' {
			continue
		}
		n, err := strconv.Atoi(string(bytes.TrimSpace(line[1:])))
		switch {
		case err != nil || n > 1<<30:
			return fmt.Errorf("got the length %q", line)
		case n < 0:
		case kind == '*':
			owed += n
		default:
			from := len(c.reply)
			c.reply = slices.Grow(c.reply, n+2)[:from+n+2]
			if _, err := io.ReadFull(c.in, c.reply[from:]); err != nil {
				return err
			}
		}
	}
	return nil
}
