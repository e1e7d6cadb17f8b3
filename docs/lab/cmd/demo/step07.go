package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/report"
)

var slowCallback = wall{
	title:    "a slow callback",
	question: "Five clients are chatting when a timer's callback takes 300 ms. How many of them are held up?",
	choices:  []string{"none", "one", "all five"},
	run:      (*demo).slowCallback,
}

const (
	slowServer = "docs/lab/cmd/slowserver"
	chatterers = 5
	heldUp     = 150 * time.Millisecond // half of a backup
)

var backupDone = regexp.MustCompile(`backup done; (\d+) events`)

// chat is what the clients saw of one backup.
type chat struct {
	worst  []time.Duration // each client's slowest reply
	served int             // by the server's count, while the backup ran
}

func (c chat) held() int {
	return len(slices.DeleteFunc(slices.Clone(c.worst), func(d time.Duration) bool { return d < heldUp }))
}

func (d *demo) slowCallback(ctx context.Context) (finding, error) {
	d.say("Five clients chat with an echo server on package ae (%s). "+
		"A timer starts a backup, which takes 300 ms.", slowServer)
	program, err := proc.Build(ctx, filepath.Join(d.root, slowServer), d.bin)
	if err != nil {
		return unclear, err
	}
	stalled, err := d.chat(ctx, program)
	if err != nil {
		return unclear, err
	}
	cured, err := d.chat(ctx, program, "-post")
	if err != nil {
		return unclear, err
	}
	row := func(name string, c chat) []string {
		return []string{
			name, fmt.Sprintf("%d of %d", c.held(), chatterers),
			report.Duration(slices.Max(c.worst)), report.Count(c.served),
		}
	}
	d.table(report.Table{
		{"the backup runs", "clients\nheld up", "slowest\nreply", "echoes during\nthe backup"},
		row("in the callback", stalled),
		row("on a goroutine, with Post", cured),
	})
	if stalled.held() < chatterers || cured.served <= stalled.served {
		return unclear, nil
	}
	return finding{2, fmt.Sprintf("Callbacks run one at a time, so every client waited for the slow one, "+
		"for up to %s. With the work on a goroutine and only its result posted to the loop, "+
		"the slowest reply took %s.",
		report.Duration(slices.Max(stalled.worst)), report.Duration(slices.Max(cured.worst)))}, nil
}

func (d *demo) chat(ctx context.Context, program string, args ...string) (chat, error) {
	c := chat{worst: make([]time.Duration, chatterers)}
	s, err := d.start(ctx, program, args...)
	if err != nil {
		return c, err
	}
	if err := s.Grow(ctx, chatterers); err != nil {
		return c, err
	}
	group, ctx := errgroup.WithContext(ctx)
	for i := range chatterers {
		one := *s.Crowd
		one.Clients = one.Clients[i:]
		group.Go(func() error {
			for !backupDone.MatchString(s.Output()) {
				trip, err := one.RoundTrips(ctx, 0)
				if err != nil {
					return err
				}
				c.worst[i] = max(c.worst[i], trip[0])
				time.Sleep(10 * time.Millisecond)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return c, err
	}
	c.served, err = strconv.Atoi(backupDone.FindStringSubmatch(s.Output())[1])
	return c, err
}
