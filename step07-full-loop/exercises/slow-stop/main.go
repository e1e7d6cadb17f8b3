// Exercise slow-stop runs a loop until Ctrl-C. README.md has the task.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync/atomic"
	"time"

	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

func main() {
	p, err := poller.New("")
	if err != nil {
		log.Fatal(err)
	}
	l, err := newLoop(p)
	if err != nil {
		log.Fatal(err)
	}
	const period = 10 * time.Second
	l.timers.Add(timeevent.Now(), timeevent.Event{After: period, Every: period, Fire: func() { fmt.Println("tick") }})

	interrupted, _ := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(interrupted, func() {
		fmt.Println(" stopping")
		l.stop()
	})
	l.post(func() { fmt.Println("running; press Ctrl-C") })
	if err := l.run(); err != nil {
		log.Fatal(err)
	}
	fmt.Println("stopped")
}

// A stopFlag is an atomic.Bool that the checks can hold up, as a scheduler
// might. The fault is not in this file.
type stopFlag struct {
	atomic.Bool
}

var beforeStore = func() {}

// Store sets the flag to value.
func (f *stopFlag) Store(value bool) {
	beforeStore()
	f.Bool.Store(value)
}
