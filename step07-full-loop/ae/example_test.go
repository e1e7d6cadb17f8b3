package ae_test

import (
	"fmt"
	"log"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step07-full-loop/ae"
)

// A timer writes to a pipe, and a file event reads from it.
func Example() {
	loop, err := ae.New("")
	if err != nil {
		log.Fatal(err)
	}
	defer loop.Close()

	var pipe [2]int
	if err := unix.Pipe(pipe[:]); err != nil {
		log.Fatal(err)
	}
	defer unix.Close(pipe[0])
	defer unix.Close(pipe[1])

	loop.AddTimeEvent(ae.TimeEvent{After: time.Millisecond, Fire: func() {
		if _, err := unix.Write(pipe[1], []byte("hello")); err != nil {
			log.Fatal(err)
		}
	}})
	err = loop.AddFileEvent(pipe[0], ae.Readable, func(fd int) {
		buf := make([]byte, 64)
		if n, err := unix.Read(fd, buf); err == nil {
			fmt.Printf("read %q\n", buf[:n])
		}
		loop.RemoveFileEvent(fd, ae.Readable)
		loop.Stop()
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := loop.Run(); err != nil {
		log.Fatal(err)
	}
	// Output: read "hello"
}

func ExampleLoop_AddTimeEvent() {
	loop, err := ae.New("")
	if err != nil {
		log.Fatal(err)
	}
	defer loop.Close()

	left := 3
	var countdown *ae.Timer
	countdown = loop.AddTimeEvent(ae.TimeEvent{
		Every: time.Millisecond,
		Fire: func() {
			fmt.Println(left)
			if left--; left == 0 {
				loop.RemoveTimeEvent(countdown)
			}
		},
		Finalize: loop.Stop,
	})
	if err := loop.Run(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 3
	// 2
	// 1
}

// Slow work belongs on a goroutine. Its result comes back through Post, and so
// can touch the loop's data without a lock.
func ExampleLoop_Post() {
	loop, err := ae.New("")
	if err != nil {
		log.Fatal(err)
	}
	defer loop.Close()

	cache := map[string]int{}
	go func() {
		answer := 6 * 7 // imagine that this took a second
		err := loop.Post(func() {
			cache["answer"] = answer
			loop.Stop()
		})
		if err != nil {
			log.Print(err)
		}
	}()
	if err := loop.Run(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(cache)
	// Output: map[answer:42]
}
