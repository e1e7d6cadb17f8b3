package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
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

	basic  bool // the minimal peers can do it too
	loaded bool // it needs redis-benchmark
	crowd  int  // how many clients it wants
}

func (c benchCase) String() string { return c.name }

func (c benchCase) in(cases []benchCase) bool { return slices.Contains(names(cases), c.name) }

var (
	mainCases = []benchCase{loadCase(64), loadCase(16), loadCase(1), idleCase, keysCase, blpopCase}
	wideCases = []benchCase{commandsCase, valuesCase, listsCase, batchesCase, pubsubCase, blockedCase, churnCase}
	// The heavy cases come first: they run unpinned, and pinning is not undone.
	allCases = slices.Concat(heavyCases, mainCases, wideCases)
)

// runCase interleaves the servers, so that a noisy spell is shared among them.
func (b *bench) runCase(ctx context.Context, c benchCase) (*results, error) {
	r := &results{benchCase: c, samples: map[cell][]float64{}}
	r.peers = slices.DeleteFunc(slices.Clone(b.servers), func(p peer) bool { return p.minimal && !c.basic })
	if wanted := int(float64(c.crowd) * b.scale); wanted > b.room {
		r.note = fmt.Sprintf("There was room for only %d clients, not %d.\n", b.room, wanted)
	}
	rounds := cmp.Or(b.rounds, usualRounds)
	if c.in(heavyCases) && !b.publish {
		rounds = cmp.Or(b.rounds, 1)
	}
	for round := range rounds {
		for _, p := range r.peers {
			term.Progress("%s: round %d of %d: %s", c.name, round+1, rounds, p.title)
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
	guests  measure.Crowd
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
	defer t.guests.Close()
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

// size scales n for -scale.
func (t *trial) size(n int) int { return max(int(float64(n)*t.scale), 1) }

// span shortens d for a -scale below 1.
func (t *trial) span(d time.Duration) time.Duration {
	return time.Duration(float64(d) * min(t.scale, 1))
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

// send writes text so many times over.
func (t *trial) send(text string, times int) {
	data := []byte(text)
	for i := 0; i < times && t.check(t.client.SetDeadline(time.Now().Add(patience))); i++ {
		_, err := t.client.Write(data)
		t.check(err)
	}
}

// receive checks that text arrives so many times over.
func (t *trial) receive(text string, times int) {
	got := make([]byte, len(text))
	for i := 0; i < times && t.check(t.client.SetDeadline(time.Now().Add(patience))); i++ {
		if _, err := io.ReadFull(t.client.in, got); t.check(err) && string(got) != text {
			t.failf("got %.60q, not %.60q", got, text)
		}
	}
}

// crowd connects the case's clients, each of which makes one call.
func (t *trial) crowd(greeting call) *measure.Crowd {
	t.guests = measure.Crowd{
		Addr:     t.server.Addr,
		Greeting: measure.Exchange{Request: greeting.request, Reply: greeting.want},
		Patience: patience,
	}
	if t.err == nil {
		t.check(t.guests.Grow(t.ctx, min(t.room, t.size(t.results.crowd))))
	}
	return &t.guests
}
