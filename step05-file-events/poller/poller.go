// Package poller hides epoll, select, kqueue and event ports behind one small
// interface. It is Redis's aeApi* layer. Chapter 5 explains it.
package poller

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// A Mask is a set of conditions on a descriptor.
type Mask uint8

// The conditions that can be waited for.
const (
	None     Mask = 0
	Readable Mask = 1
	Writable Mask = 2
)

func (m Mask) String() string {
	return [...]string{"none", "readable", "writable", "readable|writable"}[m&(Readable|Writable)]
}

// Fired says what a descriptor is ready for.
type Fired struct {
	FD   int
	Mask Mask
}

// A Poller waits on many descriptors, level-triggered.
type Poller interface {
	// Update changes what fd is watched for. The caller remembers the old
	// mask. An Update that takes nothing away may return ErrReplaced.
	Update(fd int, from, to Mask) error

	// Wait sleeps until a descriptor is ready, a signal arrives or the
	// timeout passes. Zero does not sleep, and a negative timeout never
	// passes. A descriptor appears at most once in the result, which is good
	// until the next Wait. One that has failed or hung up may be reported as
	// ready for more than was asked.
	Wait(timeout time.Duration) ([]Fired, error)

	Name() string
	Close() error
}

// ErrReplaced means that a descriptor was closed while it was watched, and that
// its number now stands for something else.
var ErrReplaced = errors.New("it was closed without being removed")

// Forever is the timeout that never passes.
const Forever time.Duration = -1

const (
	// maxEvents bounds one Wait. The kernel keeps the rest for the next.
	maxEvents = 1024
	// maxWait is a sleep that fits every system call's timeout. A caller
	// that wants longer wakes once a day, finds nothing due and sleeps again.
	maxWait = 24 * time.Hour
)

type backend struct {
	name string
	open func() (Poller, error)
}

// Names lists this system's back ends, the default first.
func Names() []string {
	var names []string
	for _, b := range backends {
		names = append(names, b.name)
	}
	return names
}

// New opens the named back end, or the default if name is empty.
func New(name string) (Poller, error) {
	name = strings.TrimSpace(name)
	for _, b := range backends {
		if name == "" || strings.EqualFold(name, b.name) {
			return b.open()
		}
	}
	return nil, fmt.Errorf("no back end %q here: choose %s", name, strings.Join(Names(), " or "))
}

// Milliseconds turns a timeout into the kind that epoll and poll take. It
// rounds up: to round down is to wake early, and spin until the deadline.
func Milliseconds(timeout time.Duration) int {
	if timeout < 0 {
		return -1
	}
	return int((min(timeout, maxWait) + time.Millisecond - 1) / time.Millisecond)
}
