// Package kernel is a small model of a Unix kernel: one process's descriptors,
// and the ways of waiting on them. docs/model-kernel.md is its manual.
//
// A program reaches it through the unix package beside this one, which a build
// overlay puts in the place of golang.org/x/sys/unix. A test or a web page can
// be that program's clients ([Kernel.Dial]), watch or fail each of its calls
// ([Observer]), and look inside ([Kernel.State]).
//
// One lock guards everything, and nothing is random: the same calls in the
// same order give the same results. Errors are [syscall.Errno] values.
//
// To learn how epoll works, read wait.go and then epoll.go.
package kernel

import (
	"cmp"
	"io"
	"net/netip"
	"sync"
	"time"
)

// A Config sets up a kernel. Any field may be left out.
type Config struct {
	BufferSize  int // of each of a socket's two buffers; 64 KiB by default
	Descriptors int // the size of the descriptor table; 65,536 by default
	Clock       Clock
	Observer    Observer

	// Stdout and Stderr receive what is written to descriptors 1 and 2.
	Stdout, Stderr io.Writer
	// Open opens any file but /dev/null. Without it, there are no others.
	Open func(path string, flags int, mode uint32) (io.ReadWriteCloser, error)
	// Reserve claims an address for bind in the world outside, and gives it
	// a port if it has none. It must not call the kernel.
	Reserve func(netip.AddrPort) (bound netip.AddrPort, release func(), err error)
}

// A Clock times the calls that have a timeout. The default is package time,
// which is itself virtual under testing/synctest, or in a page that makes it so.
type Clock interface {
	Now() time.Time
	// AfterFunc calls f after d, but never from within AfterFunc itself.
	AfterFunc(d time.Duration, f func()) (stop func() bool)
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

func (systemClock) AfterFunc(d time.Duration, f func()) func() bool {
	return time.AfterFunc(d, f).Stop
}

// A Kernel serves one process. Any goroutine may use it.
type Kernel struct {
	config Config
	stdin  *Client

	mu       sync.Mutex
	table    []descriptor // indexed by the descriptor's number
	limit    int          // no new descriptor is this high
	inodes   int          // how many files have ever been opened
	bound    []*socket    // the sockets that have called bind
	lastPort uint16
	sleepers []*sleeper
	halted   bool
}

// New returns a kernel whose process has descriptors 0, 1 and 2 open.
func New(config Config) *Kernel {
	config.BufferSize = cmp.Or(config.BufferSize, 64<<10)
	config.Clock = cmp.Or[Clock](config.Clock, systemClock{})
	k := &Kernel{config: config, limit: cmp.Or(config.Descriptors, 1<<16)}
	keyboard, typist := newPipe()
	k.stdin = &Client{Name: "standard input", k: k, end: typist}
	k.table = []descriptor{
		{file: k.newFile(keyboard, 0)},
		{file: k.newFile(newTerminal(config.Stdout), 0)},
		{file: k.newFile(newTerminal(config.Stderr), 0)},
	}
	return k
}

// Stdin returns the far end of descriptor 0, which is a pipe.
func (k *Kernel) Stdin() *Client { return k.stdin }

// Limit returns the size of the descriptor table.
func (k *Kernel) Limit() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.limit
}

// SetLimit resizes the descriptor table. What is open stays open.
func (k *Kernel) SetLimit(descriptors int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.limit = descriptors
}

// Interrupt acts as a signal does: a call that is asleep waiting for events
// fails with EINTR. Read, write and accept sleep on, as Go has them restarted.
func (k *Kernel) Interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, s := range k.sleepers {
		if s.interruptible {
			s.interrupted = true
			s.ring()
		}
	}
}

// Halt ends the process: a goroutine that is asleep in a call, or makes one
// later, exits. It lets a test dispose of a loop that never returns.
func (k *Kernel) Halt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.halted = true
	for _, s := range k.sleepers {
		s.ring()
	}
}
