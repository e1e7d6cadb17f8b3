package main

import (
	"log"
	"time"
)

// think stands in for anything slow: a disk, a database, a long calculation.
func think() string {
	time.Sleep(300 * time.Millisecond)
	return "the answer is 42\n"
}

// ask starts a job for c. The goroutine touches nothing that the loop owns, so
// there is still nothing to lock.
func (s *server) ask(c *client) {
	c.asking = true
	go func() {
		answer := s.think()
		err := s.loop.Post(func() { s.answer(c, answer) })
		if err != nil {
			log.Print(err) // the loop has closed
		}
	}()
}

// answer runs on the loop, many turns after ask.
func (s *server) answer(c *client, answer string) {
	if c.closed {
		return // c.fd is only a number now, and may be another client's
	}
	c.asking = false
	c.owed = append(c.owed, answer...)
	s.flush(c)
}
