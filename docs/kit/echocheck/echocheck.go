// Package echocheck is the one set of checks for an echo server. The steps'
// tests, the exercises, the stages and `make check` all run it. It knows a
// server only as a [Server], so neither its sockets nor its process need be real.
package echocheck

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"
)

// A Check is one thing that an echo server must do.
type Check struct {
	Name     string // the fact that it establishes
	Expected string // what its clients do, and look for
	Chapter  int    // where to read about it
	Needs    Skill

	cause string // what is usually wrong, unless run knows better
	run   func(*trial)
}

// A Skill is something that an early server cannot do yet.
type Skill int

// The skills, as bits.
const (
	Concurrency Skill = 1 << iota // it serves two clients at once
	Sleep                         // it waits in the kernel
	Limits                        // it copes with more clients than it has room for
)

// Named returns the check with that name, which must be one of [Checks].
func Named(name string) Check {
	i := slices.IndexFunc(Checks, func(c Check) bool { return c.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("echocheck has no check called %q", name))
	}
	return Checks[i]
}

// A Server is what is being checked.
type Server struct {
	Dial    Dialer
	Process Process // nil if there is only an address
}

// A Failure is what a check saw, and what is likely to be behind it.
type Failure struct {
	Happened error
	Cause    string // completes "this often means that"
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%v\nthis often means that %s", f.Happened, f.Cause)
}
func (f *Failure) Unwrap() error { return f.Happened }

// Skipped is the error of a check that cannot be made here. Its text says why.
type Skipped string

func (s Skipped) Error() string { return string(s) }

// NeedsDescriptors is why a check is skipped when its own clients meet EMFILE.
const NeedsDescriptors = Skipped("needs a higher limit on open files (ulimit -Hn)")

// Run tries the check. Its error is a [*Failure] or a [Skipped].
func (check Check) Run(s Server) (err error) {
	t := &trial{Server: s}
	defer func() {
		defer func() {
			for _, c := range t.clients {
				c.Close() // politely: an early check must not be failed by a reset
			}
		}()
		switch ended := recover().(type) {
		case nil:
		case Skipped:
			err = ended
		case *Failure:
			if _, err := t.connect(); errors.Is(err, syscall.ECONNREFUSED) {
				ended.Happened = fmt.Errorf("%w\nthe server has ended, or closed its listener", ended.Happened)
			}
			ended.Cause = cmp.Or(ended.Cause, check.cause)
			err = ended
		default:
			panic(ended)
		}
	}()
	check.run(t)
	return nil
}

// A trial is one run of a check. Its methods end it by a panic, which Run recovers.
type trial struct {
	Server
	clients Crowd
}

func (t *trial) must(err error) { t.blame(err, "") }

// blame ends the trial if err is not nil, giving a cause in place of the check's own.
func (t *trial) blame(err error, cause string) {
	if skipped, ok := errors.AsType[Skipped](err); ok {
		panic(skipped)
	} else if err != nil {
		panic(&Failure{err, cause})
	}
}

func (t *trial) connect() (*Client, error) {
	c, err := t.Dial()
	if err == nil {
		t.clients = append(t.clients, c)
	}
	return c, err
}

// dial connects a client, which is closed when the trial ends.
func (t *trial) dial() *Client {
	c, err := t.connect()
	t.must(err)
	return c
}

// served connects a client, and proves that the server is echoing for it.
func (t *trial) served() *Client {
	c := t.dial()
	t.must(c.RoundTrip("hello\n"))
	return c
}

// as says whose error it is.
func as(who string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", who, err)
	}
	return nil
}

// garbled reports whether err is about wrong bytes, and not missing ones.
func garbled(err error) bool {
	symptom, ok := errors.AsType[*Symptom](err)
	return ok && symptom.Got != nil
}
