package echocheck

import (
	"fmt"
	"time"
)

// A Process is the server as the kernel sees it. Where a method cannot work,
// its error is a [Skipped].
type Process interface {
	Usage() (Usage, error)
	// Sleeps reports whether, within patience, it goes to sleep and stays so.
	Sleeps(patience time.Duration) (bool, error)
	// Settle waits until it has done what it can with what it was sent.
	Settle()
	// Interrupt makes any call in which it is asleep fail with EINTR.
	Interrupt() error
	// Pause stops it, as Ctrl-Z would, while meanwhile runs.
	Pause(meanwhile func()) error
	// Limit lowers its limit on descriptors, until restore is called.
	Limit(descriptors int) (restore func(), err error)
}

// Usage is what a process has now, and what it has done since it started.
type Usage struct {
	Threads, Descriptors int
	Sockets              int // how many of the descriptors
	Resident             int // bytes in memory
	Reads, Writes        int // calls of read and write, but not of recv and send
	WakeUps              int
	CPU                  time.Duration
}

// The checks in this file watch the server's process as well as its replies.

func (t *trial) process() Process {
	if t.Process == nil {
		panic(Skipped("needs to watch the server's process"))
	}
	return t.Process
}

func (t *trial) usage() Usage {
	usage, err := t.process().Usage()
	t.must(err)
	return usage
}

func (t *trial) settle() {
	if t.Process == nil {
		time.Sleep(50 * time.Millisecond)
		return
	}
	t.Process.Settle()
}

// AwaitSleep fails unless p goes to sleep within patience.
func AwaitSleep(p Process, patience time.Duration) error {
	asleep, err := p.Sleeps(patience)
	if err == nil && !asleep {
		return fmt.Errorf("it spun, or kept waking, for %v", patience)
	}
	return err
}

func (t *trial) sleeps(c *Client, when, cause string) {
	t.blame(as(when, AwaitSleep(t.process(), c.Patience)), cause)
}

func idle(t *trial) {
	c := t.served()
	t.must(c.Close())
	t.sleeps(c, "with no clients", "the loop never waits, waits with a timeout of 0 or a very short one, "+
		"or still watches a client that has left")
	t.sleeps(t.served(), "while its one client is silent", "the server waits for room to write when it has nothing to write")
}

func idleAroundStall(t *trial) {
	t.process()
	c := t.served()
	asleep := func() { t.sleeps(c, "while its client has sent megabytes and reads nothing", "") }
	t.catchUp(c, t.stall(c, asleep), gaveUp)
	t.sleeps(c, "once a slow client has caught up", "the server still waits for room to write when nothing is owed")
	owed := t.stall(c, func() {})
	t.must(c.CloseWrite())
	t.sleeps(c, "while it owes bytes to a client that has shut its sending side",
		"the server still waits to read from a client that is at end of file")
	t.catchUp(c, owed, cutShort)
}

func closed(t *trial) {
	t.usage()
	for _, way := range []struct {
		how    string
		unread []byte
		leave  func(*Client) error
	}{
		{"closed its connection", nil, (*Client).Close},
		{"reset its connection", nil, (*Client).Reset},
		{"reset its connection while it was owed bytes", Numbered(), (*Client).Reset},
	} {
		c := t.served()
		t.settle()
		open := t.usage().Sockets // a runtime opens other descriptors when it likes
		c.Stall(way.unread)
		t.settle()
		t.must(way.leave(c))
		if !Soon(c.Patience, func() bool { return t.usage().Sockets < open }) {
			t.must(fmt.Errorf("the descriptor was still open %v after the client %s", c.Patience, way.how))
		}
	}
}

func signals(t *trial) {
	pester := func() {
		for range 3 {
			time.Sleep(10 * time.Millisecond) // the stimulus: a signal must find the server asleep
			t.must(t.process().Interrupt())
		}
		_ = t.Process.Pause(func() {}) // where possible: it ends epoll_wait even in a program that handles no signal
	}
	c := t.served()
	pester()
	t.must(c.RoundTrip("still there?\n"))
	t.catchUp(c, t.stall(c, pester), "") // a signal cuts even a blocking write short
	c.Close()
	pester()
	t.newcomer()
}

func readsTheReady(t *trial) {
	const silent, lines = 200, 20
	t.usage()
	var crowd Crowd
	defer func() { crowd.Close() }()
	t.must(crowd.Grow(t.connect, Hello, silent))
	// All are ready in one turn, for a loop that goes on using old events.
	t.must(t.Process.Pause(func() {
		for _, c := range crowd {
			t.must(c.Send([]byte("x")))
		}
	}))
	for _, c := range crowd {
		t.must(c.Expect([]byte("x")))
	}
	c := t.served()
	before := t.usage().Reads
	for range lines {
		t.must(c.RoundTrip("hello\n"))
	}
	// The limit leaves room for a read that finds EAGAIN, and for the runtime's own.
	if reads := t.usage().Reads - before; reads > 10*lines {
		t.must(fmt.Errorf("the server made %d reads", reads))
	}
	t.receivesTheReady(crowd[0], c)
}

func shortage(t *trial) {
	first := t.served()
	t.settle() // it may still be closing earlier clients
	restore, err := t.process().Limit(t.usage().Descriptors + 4)
	t.must(err)
	defer restore()
	var excess Crowd
	for range 8 {
		excess = append(excess, t.dial())
	}
	t.sleeps(first, "while accept fails with EMFILE", "the listener stays readable, as its queue is never emptied; "+
		"stop watching it for a while, or keep a spare descriptor with which to accept and close")
	t.must(as("a client that it had already", first.RoundTrip("still here\n")))
	excess.Close()
	t.must(AwaitRoom(t.Dial, Hello, first.Patience))
}
