package check

import (
	"cmp"
	"errors"
	"testing"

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
			} else if ok {
				failure.Cause = cmp.Or(own[failure.Cause], failure.Cause)
			}
			NoError(t, c.Expected, err)
		}, m.Args...)
	}
}
