package check

import (
	"fmt"
	"testing"
	"time"

	"eventloop/docs/kit/echocheck"
)

// The checks in this file watch an echo server's process as well as its replies.

func closesAfterReset(t *testing.T, s Server) {
	t.Helper()
	c := s.Served()
	want := s.Descriptors() - 1
	NoError(t, "the client can reset its connection", c.Reset())
	if !soon(func() bool { return s.Descriptors() <= want }) {
		Fail(t, "the server closes the client's descriptor", "it was still open after %v", Patience)
	}
}

func survivesSignals(t *testing.T, s Server) {
	t.Helper()
	c, data := s.Served(), echocheck.Numbered()
	s.Pester()
	// The pauses are the stimulus: a signal must find the server asleep.
	const pause = 50 * time.Millisecond
	time.Sleep(pause)
	NoError(t, "the server carries on when a signal ends its wait with EINTR", c.RoundTrip("still there?\n"))
	data = data[:c.Stall(data)]
	time.Sleep(pause)
	NoError(t, "every byte comes back, though a signal cuts a write short", c.Expect(data))
}

func (m Mode) sleeps(s Server, when, cause string) {
	s.t.Helper()
	if m.Hunt {
		cause = "each wait returns at once, for something that the loop then does nothing about"
	}
	s.Sleeps(when, cause)
}

// stall returns what c sent before the server went to sleep owing it bytes.
func (m Mode) stall(s Server, c *echocheck.Client) []byte {
	s.t.Helper()
	data := echocheck.Numbered()
	// A server that took no more may only have been short of CPU, so try again once it sleeps.
	for sent := c.Stall(data); ; {
		m.sleeps(s, "while its client has sent megabytes and reads nothing",
			"it is woken for input that it will not read until it has written what it owes, or retries the write")
		more := c.Stall(data[sent:])
		if sent += more; more == 0 {
			return data[:sent]
		}
	}
}

func (m Mode) sleepsWhenIdle(t *testing.T, s Server) {
	t.Helper()
	c := s.Served()
	m.sleeps(s, "while its client is silent",
		"the loop never waits, waits with a timeout of 0, or waits for room to write with nothing to write")
	NoError(t, "every byte comes back once the client reads", c.Expect(m.stall(s, c)))
	m.sleeps(s, "once a slow client has caught up", "it still waits for room to write when nothing is owed")
	c.Close()
	m.sleeps(s, "once its client has left", "a client at end of file is still being read or watched")
}

func (m Mode) remembersSlowReader(t *testing.T, s Server) {
	t.Helper()
	slow, other := s.Served(), s.Served()
	owed := m.stall(s, slow)
	NoError(t, "B's line comes back while A reads nothing", other.RoundTrip("my turn\n"))
	NoError(t, "A sends until it blocks, B sends a line, and then A reads: every byte comes back to A",
		Because(slow.Expect(owed), m.Stalled))
}

func (m Mode) readsOnlyTheReady(t *testing.T, s Server) {
	t.Helper()
	const silent, lines = 200, 20
	for range silent {
		s.Served()
	}
	c := s.Served()
	before := s.Reads()
	for range lines {
		NoError(t, "a line comes back among silent clients", c.RoundTrip("hello\n"))
	}
	// The limit leaves room for a read that finds EAGAIN, and for the runtime's own.
	if reads := s.Reads() - before; reads > 10*lines {
		NoError(t, fmt.Sprintf("a read or two for each of one client's %d lines, while %d others are silent", lines, silent),
			Because(fmt.Errorf("the server made %d reads", reads), m.Wasted))
	}
}
