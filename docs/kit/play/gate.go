package play

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/recording"
)

// A gate holds the program's goroutines at their system calls, and lets one
// call through at each step. A goroutine stays on the line of its last call.
type gate struct {
	kernel *kernel.Kernel
	settle func()

	mu       sync.Mutex // goroutines that have just started may come together
	narrator recording.Narrator
	held     []*holding // the first to go on is first
	open     bool       // this step has yet to begin its call
	event    event
	backlog  []string // the clients that have connected, and have not been accepted
}

// An event is what one step came to.
type event struct {
	call     *kernel.Call
	sleeping bool
	crowd    *crowdCalls
}

type holding struct {
	call     *kernel.Call
	sleeping bool
	release  chan struct{}
}

// step runs the program as far as the end of its next call, or its next sleep.
func (g *gate) step() event {
	g.open, g.event = true, event{}
	for g.open {
		at := g.next()
		if at < 0 {
			break
		}
		h := g.held[at]
		if h.sleeping && !g.ofCrowd(h.call) {
			if g.open = false; g.event.crowd != nil {
				break
			}
		}
		g.held = slices.Delete(g.held, at, at+1)
		close(h.release)
		g.settle()
	}
	g.open = false
	return g.event
}

// next returns the place in held of the first goroutine that can go on, or -1.
func (g *gate) next() int {
	if at := slices.IndexFunc(g.held, func(h *holding) bool { return !h.sleeping }); at >= 0 {
		return at
	}
	asleep := g.kernel.Asleep()
	return slices.IndexFunc(g.held, func(h *holding) bool {
		return !slices.ContainsFunc(asleep, func(c kernel.Call) bool { return c.FD == h.call.FD && c.Name == h.call.Name })
	})
}

func (g *gate) status(c *clock) Status {
	switch at := g.next(); {
	case at >= 0 && g.held[at].sleeping:
		return Woken
	case at >= 0:
		return Paused
	case len(c.alarms) > 0:
		return Timed
	case len(g.held) > 0:
		return Asleep
	}
	return Away
}

// hold is called with the lock held, and has it again when it returns.
func (g *gate) hold(at int, c *kernel.Call, sleeping bool) {
	h := &holding{c, sleeping, make(chan struct{})}
	g.held = slices.Insert(g.held, at, h)
	g.mu.Unlock()
	defer g.mu.Lock()
	<-h.release
}

// Enter lets a call begin if it is the step's own, or one more for the crowd.
func (g *gate) Enter(c *kernel.Call) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for {
		if g.open && g.ofCrowd(c) && g.event.crowd.hasRoom() {
			return
		}
		wasOpen := g.open
		if g.open = false; wasOpen && g.event.crowd == nil {
			return
		}
		g.hold(len(g.held), c, false)
	}
}

func (g *gate) Sleep(c *kernel.Call) { g.arrive(c, true) }
func (g *gate) Leave(c *kernel.Call) { g.arrive(c, false) }

func (g *gate) arrive(c *kernel.Call, sleeping bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	ofCrowd := g.ofCrowd(c)
	if c.Name == "accept" && c.Client != nil && !sleeping {
		g.backlog = g.backlog[1:]
	}
	if ofCrowd {
		g.event = event{call: c, crowd: g.event.crowd.with(c, g.narrator.Count(c, sleeping))}
	} else {
		g.event = event{call: c, sleeping: sleeping}
	}
	if sleeping || !ofCrowd {
		g.hold(0, c, sleeping)
	}
}

// ofCrowd reports whether a call is for an idle client. A step takes all such
// calls in a row at once, or a hundred clients would need hundreds of steps.
func (g *gate) ofCrowd(c *kernel.Call) bool {
	if c.Name == "accept" {
		return len(g.backlog) > 0 && g.backlog[0] == recording.Idle
	}
	return g.narrator.Name(recording.Subject(c)) == recording.Idle
}

// crowdCalls is a run of calls for idle clients.
type crowdCalls struct {
	names         []string
	counts        []int
	total, wasted int
	last          *kernel.Call
	sleeping      bool
}

// hasRoom ends the run of a program that never calls for anyone else.
func (run *crowdCalls) hasRoom() bool { return run == nil || run.total < 1000 }

func (run *crowdCalls) with(c *kernel.Call, mood recording.Mood) *crowdCalls {
	if run == nil {
		run = &crowdCalls{}
	}
	at := slices.Index(run.names, c.Name)
	if at < 0 {
		at, run.names, run.counts = len(run.names), append(run.names, c.Name), append(run.counts, 0)
	}
	run.counts[at]++
	run.total++
	if mood == recording.Wasted {
		run.wasted++
	}
	run.last, run.sleeping = c, mood == recording.Sleeping
	return run
}

func (run *crowdCalls) frame(n *recording.Narrator, state kernel.State) recording.Frame {
	f := n.Act(recording.Plural(run.total, "call")+" for idle clients, shown as one step.", state)
	var calls []string
	for i, name := range run.names {
		calls = append(calls, fmt.Sprintf("%s × %d", name, run.counts[i]))
	}
	f.Mood, f.Call, f.Stack = recording.Working, strings.Join(calls, ", "), recording.Stack(run.last)
	if run.wasted == run.total {
		f.Mood, f.Result = recording.Wasted, "EAGAIN"
	} else if run.sleeping {
		f.Mood = recording.Sleeping
	}
	return f
}
