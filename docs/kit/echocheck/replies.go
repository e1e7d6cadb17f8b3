package echocheck

import (
	"bytes"
	"errors"
	"fmt"
	"time"
)

// The checks in this file judge by what comes back, so an address is enough.

func line(t *trial) {
	c := t.dial()
	err := c.RoundTrip("hello\n")
	if symptom, ok := errors.AsType[*Symptom](err); ok && symptom.Offset == 0 {
		switch {
		case errors.Is(err, ErrHung):
			t.blame(err, Silent)
		case symptom.Got == nil:
			t.blame(err, "the server crashed, or closed the client before it replied, as it may if it takes EAGAIN for an error")
		case symptom.Got[0] == '-', symptom.Got[0] == '*': // HELLO is a Redis command
			t.blame(err, "this server speaks the Redis protocol; give step 07 -echo")
		}
	}
	t.must(err)
	t.must(c.ExpectNothing(20 * time.Millisecond))
}

func succession(t *trial) {
	t.served().Close()
	t.newcomer()
}

func (t *trial) newcomer() { t.must(as("the next client", t.dial().RoundTrip("my turn\n"))) }

func pieces(t *trial) {
	c, every := t.dial(), make([]byte, 256)
	for i := range every {
		every[i] = byte(i)
	}
	for _, piece := range []string{"a longer line\r\n", "he", "l", "lo\n", string(every)} {
		t.must(c.RoundTrip(piece))
	}
}

const gaveUp = "the server closes a client whose write says EAGAIN, or is cut short; neither is a failure"

func slowReader(t *trial) {
	c := t.dial()
	t.catchUp(c, t.flood(c, func() {}), gaveUp)
}

func halfClose(t *trial) {
	c := t.dial()
	t.catchUp(c, t.flood(c, func() { _ = c.CloseWrite() }), cutShort)
	t.blame(c.ExpectEOF(), "the server does not close a client once read has returned 0 and nothing is owed")
}

// flood sends 8 MiB. It returns once the server can do no more until c reads.
func (t *trial) flood(c *Client, afterSending func()) []byte {
	data, sent := Numbered(), len(t.stall(c, func() {}))
	if sent == len(data) {
		afterSending()
		t.settle()
		return data
	}
	go func() {
		if c.Send(data[sent:]) == nil { // if not, the bytes will be missed
			afterSending()
		}
	}()
	return data
}

// stall sends until every buffer between c and the server is full, or 8 MiB
// have gone, and returns what it sent. It calls meanwhile whenever it pauses.
func (t *trial) stall(c *Client, meanwhile func()) []byte {
	data := Numbered()
	for sent := c.Stall(data); ; {
		t.settle()
		meanwhile()
		more := c.Stall(data[sent:])
		if sent += more; more == 0 {
			return data[:sent]
		}
	}
}

// catchUp reads what c is owed. If the server closes c first, ifClosed is why.
func (t *trial) catchUp(c *Client, owed []byte, ifClosed string) {
	err := c.Expect(owed)
	switch symptom, _ := errors.AsType[*Symptom](err); {
	case err == nil:
	case errors.Is(err, ErrHung):
		// If fresh bytes come straight back, the missing ones are gone for good.
		if probe := (&Client{c.Conn, c.Patience / 6}); probe.RoundTrip("anything left?\n") == nil {
			t.blame(err, Lost)
		}
		t.blame(err, Stalled)
	case symptom.Got == nil:
		t.blame(err, ifClosed)
	case len(bytes.Trim(symptom.Got, "0123456789\n")) == 0: // its own bytes, out of place
		t.blame(err, Lost)
	}
	t.must(err)
}

func reset(t *trial) {
	for _, unread := range [][]byte{nil, Numbered(), nil} {
		c := t.dial()
		err := as("the next client", c.RoundTrip("my turn\n"))
		if garbled(err) {
			t.blame(err, inherited)
		} else if errors.Is(err, ErrHung) {
			t.blame(err, "the server does not let go of a client whose read or write has failed")
		}
		t.must(err)
		c.Stall(unread)
		t.settle()
		t.must(c.Reset())
	}
}

func many(t *trial) {
	var clients [20]*Client
	for round := range 3 {
		for i := range clients {
			if round == 0 {
				clients[i] = t.dial()
			}
			err := clients[i].RoundTrip(fmt.Sprintf("client %d, round %d\n", i+1, round+1))
			t.must(as(fmt.Sprintf("client %d of %d", i+1, len(clients)), err))
		}
	}
}

func neverReads(t *trial) { t.stall(t.dial(), t.newcomer) }

func ownBytes(t *trial) {
	a, b := t.served(), t.served()
	owed := t.stall(a, func() {
		err := as("B", b.RoundTrip("my turn\n"))
		if errors.Is(err, ErrHung) {
			t.blame(err, blocked)
		}
		t.must(err)
	})
	// So much that it overwrites the whole of any buffer that the two share.
	other := bytes.Repeat([]byte("B"), 1<<20)
	go func() { _ = b.Send(other) }() // if this fails, the bytes will be missed
	t.must(as("B", b.Expect(other)))
	t.catchUp(a, owed, gaveUp)
}

func bounded(t *trial) {
	const most = 160 << 20 // far more than the four socket buffers on the way can hold
	c := t.served()
	// A server that is copying its backlog to a larger buffer pauses too, so try again.
	for sent, refusals := 0, 0; refusals < 2; {
		more := len(t.stall(c, func() {}))
		if refusals++; more > 0 {
			sent, refusals = sent+more, 0
		}
		if sent > most {
			t.must(fmt.Errorf("the server took over %d MiB that it could not send back", most>>20))
		}
	}
	c.Close()
	t.newcomer() // it has not stopped taking bytes by running out of memory
}

func reuse(t *trial) {
	stays, leaves := t.served(), t.served()
	leaves.Stall(Numbered())
	for i := range 20 {
		// It leaves with input unread, so that one turn may see it both speak and go.
		leaves.Stall([]byte("last words\n"))
		if i%2 == 0 {
			_ = leaves.SetLinger(0)
		}
		leaves.Close()
		t.must(as("a client that stays", stays.RoundTrip("still here\n")))
		leaves = t.dial()
		t.must(as("a new client", leaves.RoundTrip(fmt.Sprintln("I am number", i+1))))
	}
}

func flatOut(t *trial) {
	c := t.served()
	// Both go on until the trial ends and closes c.
	go func() {
		for err := error(nil); err == nil; {
			err = c.Send(Numbered())
		}
	}()
	t.must(c.Expect(Numbered()[:1<<20]))
	go func() {
		buf := make([]byte, 1<<20)
		for err := error(nil); err == nil; {
			_, err = c.Receive(buf)
		}
	}()
	for range 5 {
		t.newcomer()
	}
}

func throng(t *trial) {
	first := t.served()
	var crowd Crowd
	err := crowd.Grow(t.connect, Hello, 1099)
	// A server that we did not start may have only 256 descriptors, and rightly stop accepting.
	short := t.Process == nil && len(crowd) > 200 && errors.Is(err, ErrKeptWaiting)
	if !short && !errors.Is(err, ErrTurnedAway) {
		t.must(as(fmt.Sprintf("after %d clients", len(crowd)+1), err))
	}
	t.must(as("the first client", first.RoundTrip("still here\n")))
	crowd.Close()
	t.must(AwaitRoom(t.Dial, Hello, first.Patience))
}

// AwaitRoom waits until a new client is served, and not turned away.
func AwaitRoom(dial Dialer, greeting Exchange, patience time.Duration) (err error) {
	Soon(patience, func() bool {
		var one Crowd
		err = one.Grow(dial, greeting, 1)
		one.Close()
		return !errors.Is(err, ErrTurnedAway)
	})
	return as("once there is room again", err)
}
