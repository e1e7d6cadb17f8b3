package check

import (
	"fmt"
	"testing"
	"time"

	"eventloop/step01-blocking-io/echocheck"
)

// A Mode says what to ask of an echo server.
type Mode struct {
	OneAtATime bool // it need not serve two clients at once
	NeverIdle  bool // it may spin
	Hunt       bool // naming the likely cause would give the answer away
}

// Echo runs the echo suite, then the checks that watch the process.
func Echo(t *testing.T, mode Mode) {
	t.Helper()
	for _, c := range echocheck.Checks {
		if c.Concurrent && mode.OneAtATime {
			continue
		}
		Serving(t, c.Name, func(t *testing.T, s Server) {
			t.Helper()
			err := c.Run(s.Addr, Patience)
			if err != nil && !s.listening() {
				err = fmt.Errorf("%w\nthe server has ended or closed its listener", err)
			} else if err != nil && !mode.Hunt {
				err = fmt.Errorf("%w\nthis often means that %s", err, c.Cause)
			}
			NoError(t, c.Name, err)
		})
	}
	Serving(t, "a client that is reset is closed", closesAfterReset)
	Serving(t, "signals do no harm", survivesSignals)
	if !mode.NeverIdle {
		Serving(t, "a server with nothing to do sleeps", sleepsWhenIdle)
	}
}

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

func sleepsWhenIdle(t *testing.T, s Server) {
	t.Helper()
	c, data := s.Served(), echocheck.Numbered()
	s.Sleeps("while its client is silent")
	data = data[:c.Stall(data)]
	s.Sleeps("while its client has sent megabytes and reads nothing")
	NoError(t, "every byte comes back once the client reads", c.Expect(data))
	s.Sleeps("once a slow client has caught up")
	c.Close()
	s.Sleeps("once its client has left")
}
