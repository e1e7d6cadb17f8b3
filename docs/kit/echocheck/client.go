package echocheck

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// A Client is a connection to an echo server. It has a deadline on everything,
// and its errors show what was sent and what came back.
type Client struct {
	*net.TCPConn
	patience time.Duration
}

// Dial connects. The client gives up on a server that is silent for patience.
func Dial(addr string, patience time.Duration) (*Client, error) {
	conn, err := net.DialTimeout("tcp", addr, patience)
	if err != nil {
		return nil, err
	}
	return &Client{conn.(*net.TCPConn), patience}, nil
}

// Send writes all of data.
func (c *Client) Send(data []byte) error {
	for sent := 0; sent < len(data); {
		n, err := c.write(data[sent:], c.patience)
		if sent += n; err != nil && n == 0 {
			return fmt.Errorf("could send only %d of %d bytes, then %s", sent, len(data), c.explain(err))
		}
	}
	return nil
}

// Stall sends data without reading, until the server stops taking it or it
// is all sent. It returns how much was sent.
func (c *Client) Stall(data []byte) (sent int) {
	for sent < len(data) {
		n, _ := c.write(data[sent:], 40*time.Millisecond)
		if n == 0 {
			break
		}
		sent += n
	}
	return sent
}

func (c *Client) write(data []byte, wait time.Duration) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(wait)); err != nil {
		return 0, err
	}
	return c.Write(data)
}

func (c *Client) read(buf []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.patience)); err != nil {
		return 0, err
	}
	return c.Read(buf)
}

// Expect reads until want has come back, and fails at the first difference.
func (c *Client) Expect(want []byte) error {
	buf := make([]byte, min(len(want), 64<<10))
	for at := 0; at < len(want); {
		n, err := c.read(buf[:min(len(buf), len(want)-at)])
		if !bytes.Equal(buf[:n], want[at:at+n]) {
			same := 0
			for buf[same] == want[at+same] {
				same++
			}
			from := max(same-(at+same)%8, 0) // the start of a numbered line
			return fmt.Errorf("the bytes differ at offset %d of %d\nsent:      %s\ncame back: %s",
				at+same, len(want), excerpt(want[at+from:]), excerpt(buf[from:n]))
		}
		if at += n; err != nil {
			return fmt.Errorf("only %d of %d bytes came back\nsent:      %s\ncame back: %s, then %s",
				at, len(want), excerpt(want), excerpt(want[:at]), c.explain(err))
		}
	}
	return nil
}

// ExpectEOF waits for the server to close the connection, with nothing more said.
func (c *Client) ExpectEOF() error {
	buf := make([]byte, 64)
	n, err := c.read(buf)
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return fmt.Errorf("expected end of file, but got %s", c.explain(err))
	}
	return fmt.Errorf("expected end of file\ncame back: %s", excerpt(buf[:n]))
}

// expectNoMore fails if anything follows close behind the echo of sent.
func (c *Client) expectNoMore(sent string) error {
	buf := make([]byte, 64)
	brief := Client{c.TCPConn, 20 * time.Millisecond}
	if n, _ := brief.read(buf); n > 0 {
		return fmt.Errorf("more came back than was sent\nsent:      %q\ncame back: %s",
			sent, excerpt(append([]byte(sent), buf[:n]...)))
	}
	return nil
}

// RoundTrip sends a short text and expects it back.
func (c *Client) RoundTrip(text string) error {
	if err := c.Send([]byte(text)); err != nil {
		return err
	}
	return c.Expect([]byte(text))
}

// Reset closes the connection abruptly, as a crashed client would.
func (c *Client) Reset() error { return errors.Join(c.SetLinger(0), c.Close()) }

func (c *Client) explain(err error) string {
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Sprintf("nothing for %v", c.patience)
	case errors.Is(err, io.EOF):
		return "end of file"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error() // without the addresses
	}
	return err.Error()
}

func excerpt(data []byte) string {
	const most = 38 // columns, once quoted
	shown := data[:min(len(data), most)]
	for len(strconv.Quote(string(shown))) > most {
		shown = shown[:len(shown)-1]
	}
	if len(shown) < len(data) {
		return strconv.Quote(string(shown)) + "..."
	}
	return strconv.Quote(string(data))
}

// Numbered returns 8 MiB, more than a socket's send buffer holds, in lines
// that count from 0000000, so that a gap is plain to see. Do not change it.
var Numbered = sync.OnceValue(func() []byte {
	data := make([]byte, 0, 8<<20)
	line := []byte("0000000\n")
	for len(data) < cap(data) {
		data = append(data, line...)
		digit := len(line) - 2
		for ; line[digit] == '9'; digit-- {
			line[digit] = '0'
		}
		line[digit]++
	}
	return data
})
