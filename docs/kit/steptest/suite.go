package steptest

import (
	"fmt"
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

// Suite runs the echo checks against the step, then the faults that can only
// be judged by watching its process.
func Suite(t *testing.T, mode Mode) {
	t.Helper()
	for _, check := range echocheck.Checks {
		if check.Concurrent && mode.OneAtATime {
			continue
		}
		t.Run(check.Name, func(t *testing.T) {
			t.Parallel()
			if err := check.Run(Start(t, mode.Args...).Addr, Patience); err != nil {
				t.Errorf("%v\nlikely cause: %s (chapter %d)", err, check.Cause, check.Chapter)
			}
		})
	}
	for name, test := range map[string]func(*testing.T){
		"memory is bounded when a client never reads": mode.neverReads,
		"a stalled write drains, then all is idle":    mode.stallThenDrain,
		"a half-closed client is awaited idly":        mode.halfClose,
		"a reset releases the descriptor":             mode.reset,
		"running out of descriptors is survived":      mode.outOfDescriptors,
		"signals do no harm":                          mode.signals,
		"bad flags get one line":                      mode.badFlags,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (m Mode) settle(p *Process) {
	p.t.Helper()
	if !m.NeverIdle {
		p.WaitIdle()
	}
}

// stall fills every buffer between c and the server, and returns what it sent.
func (m Mode) stall(p *Process, c *echocheck.Client) []byte {
	p.t.Helper()
	data := echocheck.Numbered()
	data = data[:c.Stall(data)]
	m.settle(p)
	return data
}

func (m Mode) neverReads(t *testing.T) {
	t.Helper()
	p := Start(t, m.Args...)
	c, data := p.Served(), echocheck.Numbered()
	before := p.Resident()
	for sent := 0; c.Stall(data) == len(data); sent += len(data) {
		if sent > 256<<20 {
			t.Fatalf("the server has taken %d MiB that it cannot send back", sent>>20)
		}
	}
	m.settle(p)
	if grown := p.Resident() - before; grown > 16<<20 {
		t.Errorf("the server grew by %d MiB", grown>>20)
	}
}

func (m Mode) stallThenDrain(t *testing.T) {
	t.Helper()
	p := Start(t, m.Args...)
	c := p.Served()
	Must(t, c.Expect(m.stall(p, c)))
	m.settle(p) // it would spin if write interest were still on
	Must(t, c.RoundTrip("reading again\n"))
}

func (m Mode) halfClose(t *testing.T) {
	t.Helper()
	p := Start(t, m.Args...)
	c := p.Served()
	sent := m.stall(p, c)
	Must(t, c.CloseWrite())
	m.settle(p)
	Must(t, c.Expect(sent))
	Must(t, c.ExpectEOF())
}

func (m Mode) reset(t *testing.T) {
	t.Helper()
	p := Start(t, m.Args...)
	for _, outputPending := range []bool{false, true} {
		c := p.Served()
		open := p.Descriptors()
		if outputPending {
			m.stall(p, c)
		}
		Must(t, c.Reset())
		p.WaitDescriptors(open - 1)
		m.settle(p)
	}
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
	m.settle(p)
	Must(t, first.RoundTrip("still here\n"))
	if lines := strings.Count(p.Output(), "\n"); lines > 10 {
		t.Errorf("the log has %d lines", lines)
	}
	for _, c := range append(rest, first) {
		c.Close()
	}
	p.WaitServing()
}

func (m Mode) signals(t *testing.T) {
	t.Helper()
	p := Start(t, m.Args...)
	c := p.Served()
	m.settle(p) // so that the first signal finds it asleep
	p.Pester()
	Must(t, c.Expect(Mode{NeverIdle: true}.stall(p, c)))
	c.Close()
	p.Served()
}

func (m Mode) badFlags(t *testing.T) {
	t.Helper()
	taken := Start(t, m.Args...).Addr
	for args, want := range map[string]string{
		"-addr " + taken:      "address already in use; stop the program",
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

// WaitServing waits until a new client is served, not turned away.
func (p *Process) WaitServing() {
	p.t.Helper()
	Eventually(p.t, "a new client to be served", func() bool {
		c := p.Dial()
		defer c.Close()
		return c.RoundTrip("room for me?\n") == nil
	})
}

// Crowd connects n clients, and returns how many were served. It checks that
// the others were turned away, that the served ones still are, and that there
// is room again once they leave.
func (p *Process) Crowd(n int) int {
	p.t.Helper()
	var clients, served []*echocheck.Client
	for range n {
		clients = append(clients, p.Dial())
		if len(clients)%100 == 0 { // let it catch up: macOS queues only 128
			_ = clients[len(clients)-1].RoundTrip("keeping up?\n")
		}
	}
	for i, c := range clients {
		if err := c.RoundTrip(fmt.Sprintln("client", i)); err == nil {
			served = append(served, c)
		} else if strings.Contains(err.Error(), "nothing for") {
			p.t.Fatalf("client %d was neither served nor turned away: %v", i, err)
		}
	}
	for i, c := range served {
		if i%50 == 0 {
			Must(p.t, c.RoundTrip("again\n"))
		}
		c.Close()
	}
	p.WaitServing()
	return len(served)
}
