package main

import (
	"fmt"
	"time"
)

// obey runs the operator's commands, which are one byte each.
func (s *server) obey(c *client, data []byte) {
	for _, command := range data {
		switch command {
		case '?':
			c.owed = fmt.Appendf(c.owed, "clients: %d\n", len(s.main.clients))
		case '!':
			c.owed = fmt.Appendf(c.owed, "closed: %d\n", len(s.main.clients))
			for _, other := range s.main.clients {
				other.drop()
			}
		case '&':
			go s.slowJob(c)
		}
	}
}

// slowJob runs off the loop, so it may touch c only through post.
func (s *server) slowJob(c *client) {
	time.Sleep(time.Second) // stands for a disk, or a long calculation
	s.loop.post(func() {
		if !c.dropped && !c.ending {
			c.owed = append(c.owed, "done\n"...)
			c.flush()
		}
	})
}
