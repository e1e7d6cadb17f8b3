package steptest

import (
	"fmt"
	"time"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
)

// Where the process cannot be watched, each of these skips what is left of its test.

// Usage returns what the process has, and has done so far.
func (p *Process) Usage() echocheck.Usage {
	usage, err := p.server.Usage()
	Must(p.t, err)
	return usage
}

// Threads returns the IDs of the process's threads.
func (p *Process) Threads() []int {
	Must(p.t, child.Watchable())
	return p.server.Threads()
}

// Descriptors returns how many descriptors the process has open.
func (p *Process) Descriptors() int { return p.Usage().Descriptors }

// Resident returns how many bytes of the process are in memory.
func (p *Process) Resident() int { return p.Usage().Resident }

// Reads returns how many read calls the process has made.
func (p *Process) Reads() int { return p.Usage().Reads }

// WaitDescriptors waits until the process has exactly want descriptors open.
func (p *Process) WaitDescriptors(want int) {
	p.t.Helper()
	p.eventually(fmt.Sprintf("the server to be back to %d descriptors", want),
		func() bool { return p.Descriptors() == want })
}

// Idle reports whether the process is asleep and stays so.
func (p *Process) Idle() bool {
	asleep, err := p.server.Sleeps(0)
	Must(p.t, err)
	return asleep
}

// WaitIdle waits until it is.
func (p *Process) WaitIdle() {
	p.t.Helper()
	Must(p.t, echocheck.AwaitSleep(p.server, p.Patience))
}

// Pester signals every thread every 10 ms until the test ends, so that calls
// that sleep keep failing with EINTR.
func (p *Process) Pester() {
	Must(p.t, p.server.Interrupt())
	go func() {
		for ; p.t.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
			_ = p.server.Interrupt() // it worked above
		}
	}()
}

// GuardMemory is [child.Server.GuardMemory].
func (p *Process) GuardMemory() { p.server.GuardMemory() }
