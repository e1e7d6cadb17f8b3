package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/report"
)

var blocking = wall{
	title:    "two clients",
	question: "Client A connects and goes quiet. Client B connects and sends a line. What happens to B?",
	choices: []string{
		"B is answered at once",
		"B's connection is refused",
		"B connects, but hears nothing until A leaves",
	},
	run: (*demo).blocking,
}

func (d *demo) blocking(ctx context.Context) (finding, error) {
	waits, err := d.secondClients(ctx, 1, 2)
	if err != nil {
		return unclear, err
	}

	crowd, err := d.room(1000)
	if err != nil {
		return unclear, err
	}
	d.say("With -threads, step 01 gives each client a thread. Now up to %s connect. "+
		"(Go's runtime always has a few threads of its own.)", report.Count(crowd))
	table := report.Table{{"", "clients", "threads", "memory"}}
	threaded, err := d.threadCost(ctx, &table, crowd, "step 01 -threads", 1, "-threads")
	if err != nil {
		return unclear, err
	}
	polled, err := d.threadCost(ctx, &table, crowd, "step 02", 2)
	if err != nil {
		return unclear, err
	}
	d.table(table)

	if waits[0] < d.stay() || waits[1] >= d.stay() || threaded.threads < threaded.clients || polled.threads*2 > threaded.threads {
		return unclear, nil
	}
	return finding{2, fmt.Sprintf("A blocked read holds its thread, so B waited %s for A to leave. "+
		"Threads cure that at a price: %s of them for %s clients. Step 02 never blocks, and held %s "+
		"clients in a process of %d threads.", report.Duration(waits[0]), report.Count(threaded.threads),
		report.Count(threaded.clients), report.Count(polled.clients), polled.threads)}, nil
}

// stay is how long client A remains connected.
func (d *demo) stay() time.Duration { return 2 * d.second }

// secondClients returns how long B waits on each of these steps.
func (d *demo) secondClients(ctx context.Context, steps ...int) (waits []time.Duration, _ error) {
	d.say("Client A connects, goes quiet, and leaves after %v. Meanwhile B sends a line.\n", d.stay())
	for _, n := range steps {
		wait, err := d.secondClient(ctx, n, d.stay())
		if err != nil {
			return nil, err
		}
		waits = append(waits, wait)
	}
	return waits, nil
}

func (d *demo) secondClient(ctx context.Context, n int, stay time.Duration) (time.Duration, error) {
	s, err := d.step(ctx, n)
	if err != nil {
		return 0, err
	}
	b, err := echocheck.Dial(s.Server.Addr, stay+patience)
	if err != nil {
		return 0, err
	}
	defer b.Close()
	a, start := s.Clients[0], time.Now()
	leave := time.AfterFunc(stay, func() { a.Close() })
	if err := b.RoundTrip("hello\n"); err != nil {
		return 0, err
	}
	wait, when := time.Since(start), "once A has left"
	if leave.Stop() {
		when = "with A still there"
	}
	d.result(d.name(n), "B is answered after %s, %s", report.Duration(wait), when)
	return wait, nil
}

type cost struct{ clients, threads int }

// threadCost adds rows for a few sizes of crowd, and returns the last.
func (d *demo) threadCost(
	ctx context.Context, table *report.Table, crowd int, name string, n int, args ...string,
) (cost, error) {
	s, err := d.step(ctx, n, args...)
	if err != nil {
		return cost{}, err
	}
	var last cost
	for _, size := range []int{1, crowd / 10, crowd} {
		full := s.Grow(ctx, size)
		if full != nil && !measure.IsFull(full) {
			return last, full
		}
		threads, threadsErr := proc.Threads(s.PID)
		memory, memoryErr := proc.RSS(s.PID)
		if err := errors.Join(threadsErr, memoryErr); err != nil {
			return last, err
		}
		last = cost{len(s.Clients), threads}
		*table = append(*table,
			[]string{name, report.Count(last.clients), report.Count(threads), report.MiB(float64(memory))})
		if name = ""; full != nil {
			d.say("It stopped at %d: %s.", last.clients, measure.WhyFull(ctx, s.Server, full))
			break
		}
	}
	return last, nil
}
