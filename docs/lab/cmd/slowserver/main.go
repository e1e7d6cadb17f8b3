// Slowserver is an echo server on package ae that also takes a slow backup
// once a second. It does so in a callback, which stalls every client, or with
// -post on a goroutine, which does not.
//
// Chapter: docs/07-full-loop.md
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step07-full-loop/ae"
)

func main() {
	post := flag.Bool("post", false, "back up on a goroutine, and post the result")
	ln := cli.Start(8)
	loop, err := ae.New("")
	if err != nil {
		log.Fatal(err)
	}
	s := &server{ln: ln, loop: loop}
	backUp := s.backUpOnTheLoop
	if *post {
		backUp = s.backUpOnAGoroutine
	}
	loop.AddTimeEvent(ae.TimeEvent{After: time.Second, Every: time.Second, Fire: backUp})
	log.Fatal(s.serve())
}

// backUpOnTheLoop is the mistake. Until it returns, no other callback can run.
func (s *server) backUpOnTheLoop() {
	saved := save(s.served)
	s.finish(saved)
}

// backUpOnAGoroutine is the cure. The goroutine gets a copy of what it needs
// and touches none of the server's state, so there is still nothing to lock.
func (s *server) backUpOnAGoroutine() {
	snapshot := s.served
	go func() {
		saved := save(snapshot)
		err := s.loop.Post(func() { s.finish(saved) })
		if err != nil {
			log.Print(err) // the loop has closed
		}
	}()
}

// finish must run on the loop, because it reads the server's state.
func (s *server) finish(saved int) {
	fmt.Printf("backup done; %d events served meanwhile\n", s.served-saved)
}

// save stands in for anything slow: a disk, a database, a long calculation.
func save(served int) int {
	time.Sleep(300 * time.Millisecond)
	return served
}
