package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/report"
)

var slowCallback = wall{
	title:    "a slow callback",
	question: "Five clients are chatting when a sixth one's callback takes 300 ms. How many of the five are held up?",
	choices:  []string{"none", "one", "all five"},
	run:      (*demo).slowCallback,
}

const (
	slowJob    = "step07-full-loop/examples/slowjob"
	chatterers = 5
)

// A job is how to have a server do something slow.
type job struct {
	addr, request, reply string
}

// chat is what the clients saw of one job.
type chat struct {
	took   time.Duration
	worst  []time.Duration // each client's slowest reply
	served int             // echoes while it ran
}

// held counts the clients that waited for half of the job or more.
func (c chat) held() int {
	return len(slices.DeleteFunc(slices.Clone(c.worst), func(d time.Duration) bool { return d < c.took/2 }))
}

func (c chat) row(name string) []string {
	return []string{
		name, fmt.Sprintf("%d of %d", c.held(), chatterers),
		report.Duration(slices.Max(c.worst)), report.Count(c.served),
	}
}

var chatHeadings = []string{"the job runs", "clients\nheld up", "slowest\nreply", "echoes during\nthe job"}

func (d *demo) slowCallback(ctx context.Context) (finding, error) {
	d.say("Five clients chat with %s, an echo server on package ae. "+
		"A sixth asks for a job, which takes 300 ms.", slowJob)
	program, err := proc.Build(ctx, filepath.Join(d.root, slowJob), d.bin)
	if err != nil {
		return unclear, err
	}
	var chats []chat
	for _, args := range [][]string{{"-inline"}, nil} {
		s, err := d.start(ctx, program, args...)
		if err != nil {
			return unclear, err
		}
		c, err := s.chat(ctx, job{s.Server.Addr, "why?\n", "why?\nthe answer is 42\n"})
		if err != nil {
			return unclear, err
		}
		chats = append(chats, c)
	}
	stalled, cured := chats[0], chats[1]
	d.table(report.Table{chatHeadings, stalled.row("in the callback"), cured.row("on a goroutine, with Post")})
	if stalled.held() < chatterers || cured.served <= stalled.served {
		return unclear, nil
	}
	return finding{2, fmt.Sprintf("Callbacks run one at a time, so every client waited for the slow one, "+
		"for up to %s. With the work on a goroutine and only its result posted to the loop, "+
		"the slowest reply took %s.",
		report.Duration(slices.Max(stalled.worst)), report.Duration(slices.Max(cured.worst)))}, nil
}

// chat keeps five clients talking for as long as a job takes.
func (s subject) chat(ctx context.Context, j job) (c chat, _ error) {
	if err := s.Grow(ctx, chatterers); err != nil {
		return c, err
	}
	asker, err := echocheck.Dial(j.addr, s.Patience)
	if err != nil {
		return c, err
	}
	defer asker.Close()

	var finished atomic.Bool
	c.worst = make([]time.Duration, chatterers)
	answered := make([][]time.Duration, chatterers) // when, from the start
	start := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer finished.Store(true)
		err := asker.Ask(j.request, j.reply)
		if c.took = time.Since(start); err != nil {
			return fmt.Errorf("%w: %w", errNoJob, err)
		}
		return nil
	})
	for i := range chatterers {
		one := *s.Crowd
		one.Clients = one.Clients[i:]
		group.Go(func() error {
			for !finished.Load() {
				trip, err := one.RoundTrips(ctx, 0)
				if err != nil {
					return err
				}
				c.worst[i], answered[i] = max(c.worst[i], trip[0]), append(answered[i], time.Since(start))
				time.Sleep(10 * time.Millisecond)
			}
			return nil
		})
	}
	err = group.Wait()
	// Near either end, a client cannot tell whether the job was running.
	for _, at := range slices.Concat(answered...) {
		if at > c.took/20 && at < c.took-c.took/20 {
			c.served++
		}
	}
	return c, err
}
