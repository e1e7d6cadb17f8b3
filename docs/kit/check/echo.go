package check

import (
	"cmp"
	"errors"
	"fmt"
	"testing"
	"time"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

// A Mode says what to ask of an echo server, and what is likely to be wrong
// with this one. Each cause completes "this often means that".
type Mode struct {
	Args       []string
	OneAtATime bool // it need not serve two clients at once
	NeverIdle  bool // it may spin
	Hunt       bool // naming the likely cause would give the answer away

	Silent  string // why not even the first line comes back
	Lost    string // why bytes go missing
	Stalled string // why a client that is owed bytes stops getting them
	Wasted  string // why silent clients are read
}

// Echo runs the shared checks that suit an exercise. Those of limits do not, as
// package sock does its accepting.
func Echo(t *testing.T, mode Mode) {
	t.Helper()
	lacks := steptest.Mode{OneAtATime: mode.OneAtATime, NeverIdle: mode.NeverIdle}.Lacks() | echocheck.Limits
	for _, c := range echocheck.Checks {
		if c.Needs&lacks == 0 {
			mode.Run(t, c.Name)
		}
	}
	if !mode.NeverIdle && !mode.OneAtATime {
		Serving(t, "a server with no timers is never woken for nothing", staysAsleep)
	}
}

func staysAsleep(t *testing.T, s Server) {
	t.Helper()
	const span = 300 * time.Millisecond
	s.Served()
	wakeUps, since := s.Usage().WakeUps, time.Now()
	if !echocheck.Soon(Patience, func() bool {
		quiet := time.Since(since)
		if now := s.Usage().WakeUps; now != wakeUps {
			wakeUps, since, quiet = now, time.Now(), 0
		}
		return quiet > span
	}) {
		NoError(t, "the server sleeps until its client speaks", Because(fmt.Errorf("it never slept for %v", span),
			"the wait has a timeout, though nothing is due at any time; wait for ever"))
	}
}

// Run runs the shared checks with these names, each on a fresh server.
func (m Mode) Run(t *testing.T, names ...string) {
	t.Helper()
	own := map[string]string{
		echocheck.Silent: m.Silent, echocheck.Lost: m.Lost, echocheck.Stalled: m.Stalled, echocheck.Wasted: m.Wasted,
	}
	for _, name := range names {
		c := echocheck.Named(name)
		Serving(t, name, func(t *testing.T, s Server) {
			t.Helper()
			err := c.Run(s.Target())
			if failure, ok := errors.AsType[*echocheck.Failure](err); ok && m.Hunt {
				err = failure.Happened
			} else if ok && echocheck.Soon(Patience/100, s.Exited) {
				failure.Cause = "the server ended; see what it printed"
			} else if ok {
				failure.Cause = cmp.Or(own[failure.Cause], failure.Cause)
			}
			NoError(t, c.Expected, err)
		}, m.Args...)
	}
}
