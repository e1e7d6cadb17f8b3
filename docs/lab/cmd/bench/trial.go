package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"syscall"
	"time"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

// A benchCase is one experiment, and one table of results.
type benchCase struct {
	name, title string
	run         func(*trial)
	judge       func(*results) []string // says how step 07 stands against its targets

	basic  bool // the minimal peers can do it too
	solo   bool // it is about step 07's code, with no peer to compare
	loaded bool // it needs redis-benchmark
	wide   bool // each row is held against Redis's
	grows  bool // step 07 also runs it at a tenth of the size
	crowd  int  // how many clients it wants
}

func (c benchCase) String() string { return c.name }

var (
	mainCases = []benchCase{loadCase(64), loadCase(16), loadCase(1), idleCase, keysCase, blpopCase, loopCase}
	wideCases = []benchCase{commandsCase, valuesCase, listsCase, batchesCase, pubsubCase, blockedCase, expiryCase, churnCase}
)

// tenth is where step 07's figures at a tenth of the size are filed.
const tenth = "tenth"

// runCase interleaves the servers, so that a noisy spell is shared among them.
func (b *bench) runCase(ctx context.Context, c benchCase) (*results, error) {
	r := &results{benchCase: c, samples: map[cell][]float64{}}
	r.peers = slices.DeleteFunc(slices.Clone(b.servers), func(p peer) bool {
		return p.minimal && !c.basic || c.solo && p.name != ours
	})
	if wanted := int(float64(c.crowd) * b.scale); wanted > b.room {
		r.notes = append(r.notes, fmt.Sprintf("There was room for only %d clients, not %d.", b.room, wanted))
	}
	entrants := slices.Clone(r.peers)
	if c.grows {
		small := r.peers[0]
		small.name = tenth
		entrants = append(entrants, small)
	}
	for round := range b.rounds {
		for _, p := range entrants {
			term.Progress("%s: round %d of %d: %s", c.name, round+1, b.rounds, p.title)
			if err := b.try(ctx, p, r); err != nil {
				return nil, fmt.Errorf("%s, on %s: %w", c.name, p.title, err)
			}
		}
	}
	if len(r.rows) == 0 {
		return nil, fmt.Errorf("no command matches -rows %q", b.rows)
	}
	return r, nil
}

// A trial is one case, on one fresh server. It keeps its first error, after
// which its methods do nothing, so that a case reads as a plain list of steps.
type trial struct {
	*bench
	ctx     context.Context
	peer    peer
	server  *proc.Server
	client  *client
	results *results
	err     error
}

func (b *bench) try(ctx context.Context, p peer, r *results) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	runtime.GC() // now, and not while the clock is running
	server, err := p.start(ctx, b.wrapper)
	if err != nil {
		return err
	}
	defer server.Stop()
	defer server.Signal(syscall.SIGKILL) // it has nothing to save
	t := &trial{bench: b, ctx: ctx, peer: p, server: server, results: r}
	if t.client, err = dial(server.Addr); err != nil {
		return err
	}
	defer t.client.Close()
	t.once(ping)
	r.run(t)
	t.check(ctx.Err())
	return t.err
}

// check keeps err if it is the first, and reports whether all is still well.
func (t *trial) check(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err == nil
}

func (t *trial) failf(format string, args ...any) { t.check(fmt.Errorf(format, args...)) }

func (t *trial) record(row string, value float64) { t.results.add(row, t.peer.name, value) }

// size scales n for -scale, and for the run at a tenth of the size.
func (t *trial) size(n int) int { return t.part(int(float64(n) * t.scale)) }

func (t *trial) part(n int) int {
	if t.peer.name == tenth {
		n /= 10
	}
	return max(n, 1)
}

// pipeline makes n calls, depth at a time, and checks every reply.
func (t *trial) pipeline(n, depth int, at func(i int) call) {
	if t.err == nil {
		t.check(t.client.pipeline(n, depth, at))
	}
}

// once makes one call, and returns its checked reply.
func (t *trial) once(c call) string {
	t.pipeline(1, 1, same(c))
	return string(t.client.reply[:min(len(t.client.reply), 4096)])
}

// fill makes n calls as fast as it can, to set the scene.
func (t *trial) fill(n int, at func(i int) call) { t.pipeline(n, 1000, at) }

func (t *trial) sleep(d time.Duration) {
	if t.err == nil {
		t.check(measure.Sleep(t.ctx, d))
	}
}

// cpu returns the CPU time that the server uses while work runs.
func (t *trial) cpu(work func()) time.Duration {
	used, err := measure.CPU(t.server.PID, func() error {
		work()
		// The kernel brings the count up to date when the server next sleeps.
		t.sleep(time.Millisecond)
		return nil
	})
	t.check(err)
	return used
}

// cost records the CPU time of work, in milliseconds.
func (t *trial) cost(row string, work func()) { t.record(row, millis(t.cpu(work))) }

func millis(d time.Duration) float64 { return float64(d) / 1e6 }

// crowd connects the case's clients, each of which makes one call. Close it.
func (t *trial) crowd(greeting call) *measure.Crowd {
	crowd := &measure.Crowd{
		Addr:     t.server.Addr,
		Greeting: measure.Exchange{Request: greeting.request, Reply: greeting.want},
		Patience: patience,
	}
	if t.err == nil {
		t.check(crowd.Grow(t.ctx, t.part(min(t.room, int(float64(t.results.crowd)*t.scale)))))
	}
	return crowd
}
