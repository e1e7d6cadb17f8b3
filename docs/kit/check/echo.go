package check

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"eventloop/docs/kit/echocheck"
)

// A Mode says what to ask of an echo server, and what is likely to be wrong
// with this one. Each cause completes "this often means that".
type Mode struct {
	OneAtATime bool // it need not serve two clients at once
	NeverIdle  bool // it may spin
	Hunt       bool // naming the likely cause would give the answer away

	Silent  string // why not even the first line comes back
	Stalled string // why a client that is owed bytes stops getting them
	Wasted  string // why silent clients are read
}

// expectations says, for each check of the suite, what its clients look for.
var expectations = map[string]string{
	"a line comes back":                  `a client that sends "hello\n" gets those 6 bytes, and no more`,
	"one client follows another":         "once the first client has closed, a second gets its line back",
	"any bytes come back, in any pieces": "five sends on one connection come back, some with no newline, one not text",
	"a slow reader gets every byte":      "a client that sends 8 MiB, and reads late, gets it all back in order",
	"a half-closed client gets every byte, then end of file": "a client that sends 8 MiB and shuts its sending side " +
		"gets it all back, and is then closed",
	"a reset harms nobody else":                    "after a client resets its connection, a new one gets its line back",
	"many clients are served at once":              "20 open connections take turns, and each gets three lines back",
	"a client that never reads holds nobody up":    "a second client gets its line back while the first reads nothing",
	"a client that sends flat out holds nobody up": "a second client gets its line back while the first never pauses",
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
				err = Because(err, mode.cause(c, err.Error()))
			}
			NoError(t, cmp.Or(expectations[c.Name], c.Name), err)
		})
	}
	Serving(t, "a client that is reset is closed", closesAfterReset)
	Serving(t, "signals do no harm", survivesSignals)
	if mode.NeverIdle {
		return
	}
	Serving(t, "a server with nothing to do sleeps", mode.sleepsWhenIdle)
	if !mode.OneAtATime {
		Serving(t, "a slow reader is not forgotten while another client is served", mode.remembersSlowReader)
		Serving(t, "only the clients that are ready are read", mode.readsOnlyTheReady)
	}
}

// cause picks by the symptom, since the suite's own causes suppose a server
// that does its own reading and writing, and gets as far as doing so.
func (m Mode) cause(c echocheck.Check, symptom string) string {
	timedOut := strings.Contains(symptom, "nothing for")
	nothingBack := c.Name == "a line comes back" && strings.HasPrefix(symptom, "only 0 of")
	switch {
	case nothingBack && timedOut:
		return m.Silent
	case nothingBack:
		return "the server crashed, or closed the client before it replied"
	case c.Name == "a slow reader gets every byte" && timedOut:
		return cmp.Or(m.Stalled, c.Cause)
	}
	return c.Cause
}
