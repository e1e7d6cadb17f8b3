//go:build linux

// Calls makes seeded sequences of system calls, many of them mistaken, and
// prints each with its result. Built once for Linux and once for the model, it
// must print the same. Its arguments are the first seed and how many to run.
package main

import (
	"bufio"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// The sequences use these descriptors alone, so the table is often full.
	lowest, limit = 20, 34
	steps         = 120
)

type sequence struct {
	*rand.Rand
	out   *bufio.Writer
	kinds map[int]string // of the open descriptors, to aim most calls where they can work

	// Two things disturb Linux's ready list in ways that the model leaves out:
	// watching an instance tidies it, and the late acknowledgement of a FIN
	// gives one more edge. Only a loose sequence does them. It ignores the order
	// of epoll's events, and has no edge triggering on TCP or on an instance.
	loose bool
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: calls FIRST-SEED COUNT")
	}
	first, count := must(strconv.ParseUint(os.Args[1], 10, 64)), must(strconv.ParseUint(os.Args[2], 10, 64))
	time.AfterFunc(time.Hour, func() {}).Stop() // Go opens its own descriptors at its first timer
	for must(unix.Open("/dev/null", unix.O_RDONLY, 0)) < lowest-1 {
		continue
	}
	must(0, unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: limit, Max: limit}))
	out := bufio.NewWriter(os.Stdout)
	for seed := first; seed < first+count; seed++ {
		s := &sequence{rand.New(rand.NewPCG(seed, 0)), out, map[int]string{}, seed%2 == 0}
		s.run()
		fmt.Fprintln(out)
	}
	must(0, out.Flush())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func (s *sequence) run() {
	s.epoll()
	s.listener()
	moves := []func(){
		s.epoll, s.listener, s.pipe, s.pair, s.other, s.dup, s.flood, s.flags, s.socketError,
		s.connect, s.connect, s.accept, s.accept, s.accept, s.close, s.close, s.close, s.reset, s.shutdown, s.shutdown,
		s.read, s.read, s.read, s.read, s.write, s.write, s.write, s.write, s.write,
		s.poll, s.poll, s.selectSome, s.control, s.control, s.control, s.control, s.control, s.wait, s.wait, s.wait, s.wait,
	}
	for range steps {
		pick(s, moves...)()
	}
	for fd := lowest; fd < limit; fd++ { // a reset leaves no port in TIME_WAIT
		_ = unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1})
		unix.Close(fd)
	}
}

func pick[T any](s *sequence, choices ...T) T { return choices[s.IntN(len(choices))] }

// some returns a descriptor that is usually one of these kinds, and now and then any number.
func (s *sequence) some(kinds ...string) int {
	var fds []int
	for fd := lowest; fd < limit; fd++ {
		for _, kind := range kinds {
			if s.kinds[fd] == kind {
				fds = append(fds, fd)
			}
		}
	}
	if len(fds) == 0 || s.IntN(10) == 0 {
		return lowest + s.IntN(limit-lowest)
	}
	return pick(s, fds...)
}

// note prints a call and its result, and reports whether it worked.
func (s *sequence) note(err error, format string, args ...any) bool {
	fmt.Fprintf(s.out, format, args...)
	fmt.Fprintln(s.out, ":", err)
	return err == nil
}

// made is note for a call that opens descriptors.
func (s *sequence) made(kind string, err error, fds ...int) bool {
	if err != nil {
		return s.note(err, "new %s", kind)
	}
	for _, fd := range fds {
		s.kinds[fd] = kind
	}
	return s.note(nil, "new %s %v", kind, fds)
}
