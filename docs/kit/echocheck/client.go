package echocheck

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// A Conn is what the checks need of a connection. It need not be a real one.
type Conn interface {
	net.Conn
	CloseWrite() error
	SetLinger(seconds int) error // after 0, Close resets
}

// A Client is a connection to a server. It has a deadline on everything, and
// its errors show what was sent and what came back.
type Client struct {
	Conn
	Patience time.Duration // how long the server may be silent
}

// ErrHung is in the error of a client that has run out of patience.
var ErrHung = errors.New("the server is silent")

// A Symptom is the error of a client that did not get what it expected.
type Symptom struct {
	Offset int    // how many bytes were right
	Got    []byte // the wrong ones that followed, if any did
	Err    error  // or else why none did: ErrHung, io.EOF or an errno
	text   string
}

func (s *Symptom) Error() string { return s.text }
func (s *Symptom) Unwrap() error { return s.Err }

// Send writes all of data.
func (c *Client) Send(data []byte) error {
	for sent := 0; sent < len(data); {
		n, err := patiently(c.Patience, c.SetWriteDeadline, c.Write, data[sent:])
		if sent += n; err != nil {
			return &Symptom{sent, nil, err, fmt.Sprintf("could send only %d of %d bytes, then %s", sent, len(data), c.explain(err))}
		}
	}
	return nil
}

// Stall sends data without reading, until the server stops taking it or it
// is all sent. It returns how much was sent.
func (c *Client) Stall(data []byte) (sent int) {
	for n := -1; n != 0 && sent < len(data); sent += n {
		n, _ = patiently(30*time.Millisecond, c.SetWriteDeadline, c.Write, data[sent:])
	}
	return sent
}

// Receive is Read, but fails with [ErrHung] if the server stays silent.
func (c *Client) Receive(buf []byte) (int, error) {
	return patiently(c.Patience, c.SetReadDeadline, c.Read, buf)
}

// Expect reads until want has come back, and fails at the first difference.
func (c *Client) Expect(want []byte) error {
	buf := make([]byte, min(len(want), 64<<10))
	for at := 0; at < len(want); {
		n, err := c.Receive(buf[:min(len(buf), len(want)-at)])
		if !bytes.Equal(buf[:n], want[at:at+n]) {
			same := 0
			for buf[same] == want[at+same] {
				same++
			}
			from := max(same-(at+same)%8, 0) // the start of a numbered line
			return &Symptom{at + same, buf[same:n], nil, fmt.Sprintf(
				"the bytes differ at offset %d of %d\nsent:      %s\ncame back: %s",
				at+same, len(want), excerpt(want[at+from:]), excerpt(buf[from:n]))}
		}
		if at += n; err != nil {
			return &Symptom{at, nil, err, fmt.Sprintf("only %d of %d bytes came back\nsent:      %s\ncame back: %s, then %s",
				at, len(want), excerpt(want), excerpt(want[:at]), c.explain(err))}
		}
	}
	return nil
}

// ExpectEOF waits for the server to close the connection, with nothing more said.
func (c *Client) ExpectEOF() error {
	buf := make([]byte, 64)
	n, err := c.Receive(buf)
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return &Symptom{0, nil, err, "expected end of file, but got " + c.explain(err)}
	}
	return &Symptom{0, buf[:n], nil, "expected end of file\ncame back: " + excerpt(buf[:n])}
}

// ExpectNothing fails if any bytes arrive within span.
func (c *Client) ExpectNothing(span time.Duration) error {
	buf := make([]byte, 64)
	if n, _ := patiently(span, c.SetReadDeadline, c.Read, buf); n > 0 {
		return &Symptom{0, buf[:n], nil, "more came back than was due: " + excerpt(buf[:n])}
	}
	return nil
}

// An Exchange is a request and its one right reply.
type Exchange struct{ Request, Reply string }

// Ask sends a short request and expects its reply.
func (c *Client) Ask(request, reply string) error {
	if err := c.Send([]byte(request)); err != nil {
		return err
	}
	return c.Expect([]byte(reply))
}

// RoundTrip sends a short text and expects it back.
func (c *Client) RoundTrip(text string) error { return c.Ask(text, text) }

// Reset closes the connection abruptly, as a crashed client would.
func (c *Client) Reset() error { return errors.Join(c.SetLinger(0), c.Close()) }

func (c *Client) explain(err error) string {
	switch {
	case errors.Is(err, ErrHung):
		return fmt.Sprintf("nothing for %v", c.Patience)
	case errors.Is(err, io.EOF):
		return "end of file"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error() // without the addresses
	}
	return err.Error()
}

// Bulk returns text as a bulk string of the Redis protocol.
func Bulk(text string) string { return "$" + strconv.Itoa(len(text)) + "\r\n" + text + "\r\n" }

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
