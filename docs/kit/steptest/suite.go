package steptest

import (
	"strings"
	"testing"

	"eventloop/docs/kit/echocheck"
)

// A Mode is one way to run a step, and what it cannot yet do.
type Mode struct {
	Args       []string
	OneAtATime bool // step 01 without -threads
	NeverIdle  bool // step 02
}

// Lacks returns the skills whose checks it is excused from.
func (m Mode) Lacks() (skills echocheck.Skill) {
	if m.OneAtATime {
		skills |= echocheck.Concurrency
	}
	if m.NeverIdle {
		skills |= echocheck.Sleep
	}
	return skills
}

// Suite runs the shared checks against the step, and two that only a step must pass.
func Suite(t *testing.T, mode Mode) {
	t.Helper()
	run := func(name string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
	for _, check := range echocheck.Checks {
		if check.Needs&mode.Lacks() == 0 {
			run(check.Name, func(t *testing.T) {
				t.Helper()
				Must(t, check.Run(Start(t, mode.Args...).Target()))
			})
		}
	}
	run("with no descriptors, clients are turned away and the log is short", mode.outOfDescriptors)
	run("bad flags get one line", mode.badFlags)
}

func (m Mode) outOfDescriptors(t *testing.T) {
	t.Helper()
	p := StartLimited(t, 32, m.Args...)
	first := p.Served()
	var rest []*echocheck.Client
	for range 63 {
		rest = append(rest, p.Dial())
	}
	if !m.OneAtATime {
		Must(t, rest[len(rest)-1].ExpectEOF())
	}
	p.CollectGarbage()
	if !m.NeverIdle {
		p.WaitIdle()
	}
	Must(t, first.RoundTrip("still here\n"))
	if lines := strings.Count(p.Output(), "\n"); lines > 10 {
		t.Errorf("the log has %d lines", lines)
	}
	for _, c := range append(rest, first) {
		c.Close()
	}
	p.WaitServing()
}

func (m Mode) badFlags(t *testing.T) {
	t.Helper()
	p := Start(t, m.Args...)
	if !strings.HasPrefix(p.Output(), "listening on "+p.Addr+"\n") {
		t.Errorf("it began with %q, not with its address", p.Output())
	}
	for args, want := range map[string]string{
		"-addr " + p.Addr:     "address already in use; stop the program",
		"-addr localhost:7e4": `"localhost:7e4" is not an IP address and a port`,
		"-nonsense":           "-nonsense; -help lists the flags",
		"stray":               `unexpected argument "stray"`,
	} {
		Refuses(t, want, strings.Fields(args)...)
	}
}

// Refuses checks that args make the step fail, with one line that holds want.
func Refuses(t *testing.T, want string, args ...string) {
	t.Helper()
	got, code := Run(t, args...)
	if code == 0 || strings.Count(got, "\n") != 1 || !strings.Contains(got, want) {
		t.Errorf("%q: exit code %d and output %q, want a failure and one line with %q", args, code, got, want)
	}
}
