// Exercise last-millisecond runs a timer, and counts the loop's turns.
// README.md has the task.
package main

import (
	"errors"
	"fmt"
	"log"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step06-time-events/timeevent"
)

func main() {
	l := &loop{timers: timeevent.New(), now: timeevent.Now, poll: poll}
	const period = 10500 * time.Microsecond
	l.timers.Add(l.now(), timeevent.Event{After: period, Every: period, Fire: func() {}})
	firings, turns := 0, 0
	for ; firings < 100; turns++ {
		fired, err := l.turn()
		if err != nil {
			log.Fatal(err)
		}
		firings += fired
	}
	fmt.Printf("%d firings took %d turns\n", firings, turns)
}

func poll(milliseconds int) error {
	if _, err := unix.Poll(nil, milliseconds); !errors.Is(err, unix.EINTR) {
		return err
	}
	return nil
}
