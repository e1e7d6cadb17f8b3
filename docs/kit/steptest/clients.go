package steptest

import (
	"errors"
	"fmt"

	"eventloop/docs/kit/echocheck"
)

// Target returns the server as the shared checks take it.
func (p *Process) Target() echocheck.Server { return p.server.Target(p.Patience) }

// Dial connects a client, which is closed when the test ends.
func (p *Process) Dial() *echocheck.Client {
	p.t.Helper()
	c, err := p.Target().Dial()
	p.Judge("a client can connect", err)
	p.t.Cleanup(func() { c.Close() })
	return c
}

// Served connects a client and proves that the server is echoing for it.
func (p *Process) Served() *echocheck.Client {
	p.t.Helper()
	c := p.Dial()
	p.Judge("a new client's line comes back", c.RoundTrip("hello\n"))
	return c
}

// Gather connects up to n clients, and returns those that were served. Any
// other must be turned away, and not left waiting.
func (p *Process) Gather(n int, greeting echocheck.Exchange) (crowd echocheck.Crowd, err error) {
	p.t.Cleanup(func() { crowd.Close() })
	if err = crowd.Grow(p.Target().Dial, greeting, n); err == nil || errors.Is(err, echocheck.ErrTurnedAway) {
		return crowd, nil
	}
	return crowd, fmt.Errorf("after %d clients: %w", len(crowd), err)
}

// Crowd returns how many of n echo clients were served. It checks that they
// still are, and that there is room again once they leave.
func (p *Process) Crowd(n int) int {
	p.t.Helper()
	crowd, err := p.Gather(n, echocheck.Hello)
	Must(p.t, err)
	for i := 0; i < len(crowd); i += 50 {
		Must(p.t, crowd[i].RoundTrip("again\n"))
	}
	crowd.Close()
	p.WaitServing()
	return len(crowd)
}

// WaitServing waits until a new client is served, not turned away.
func (p *Process) WaitServing() {
	p.t.Helper()
	Must(p.t, echocheck.AwaitRoom(p.Target().Dial, echocheck.Hello, p.Patience))
}
