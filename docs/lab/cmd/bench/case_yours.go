package main

import (
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// yoursCase asks only for SET and GET, and needs no redis-benchmark. It runs
// for a time and not for a count, so that a slow server takes no longer.
var yoursCase = benchCase{
	name: "yours", title: fmt.Sprintf("CPU per request in ns: %d clients that SET and GET", loadClients),
	basic: true,
	run: func(t *trial) {
		calls := make([]call, 1024)
		for i := 0; i < len(calls); i += 2 {
			calls[i], calls[i+1] = setKey(i), getKey(i)
		}
		var clients []*client
		for range loadClients {
			c, err := dial(t.server.Addr)
			if !t.check(err) {
				return
			}
			defer c.Close()
			clients = append(clients, c)
		}
		for _, depth := range []int{1, 64} {
			var requests int64
			used := t.cpu(func() { requests = t.swarm(clients, depth, calls) })
			t.record(fmt.Sprint("pipeline ", depth), float64(used)/float64(requests))
		}
	},
}

// swarm has all the clients go round the calls at once, and returns how many
// they made.
func (t *trial) swarm(clients []*client, depth int, calls []call) int64 {
	var group errgroup.Group
	var made atomic.Int64
	end := time.Now().Add(t.span(120 * time.Millisecond))
	for _, c := range clients {
		group.Go(func() error {
			for from := 0; from == 0 || time.Now().Before(end); from += depth {
				if err := c.pipeline(depth, depth, func(i int) call { return calls[(from+i)%len(calls)] }); err != nil {
					return err
				}
				made.Add(int64(depth))
			}
			return nil
		})
	}
	t.check(group.Wait())
	return made.Load()
}
