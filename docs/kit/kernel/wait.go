package kernel

import (
	"runtime"
	"slices"
	"syscall"
	"time"
)

// Events is a set of conditions on a file. The values are those of Linux,
// where poll and epoll share them.
type Events uint32

// The conditions, and then the two flags that say how epoll reports them.
const (
	In         Events = 0x1    // read or accept would not block
	Urgent     Events = 0x2    // an urgent byte has come
	Out        Events = 0x4    // write would not block
	Failed     Events = 0x8    // an error is waiting
	HungUp     Events = 0x10   // both directions are closed
	Invalid    Events = 0x20   // the descriptor is not open
	PeerClosed Events = 0x2000 // the peer will send no more

	OneShot Events = 1 << 30
	Edge    Events = 1 << 31

	unasked  = Failed | HungUp // reported whatever the interest
	anything = ^Events(0)
)

// An Event is a descriptor, and what it is watched for or is ready for.
type Event struct {
	FD     int
	Events Events
}

// A waitQueue lists who wants to hear when a file changes. Every socket and
// pipe has one, and every way of waiting is built on it.
type waitQueue struct{ waiters []*waiter }

type waiter struct {
	wake   func(Events)                  // the file has changed in this way
	closed func(fd int, lastOfFile bool) // a descriptor for it has been closed; may be nil
}

func (q *waitQueue) queue() *waitQueue { return q }
func (q *waitQueue) join(w *waiter)    { q.waiters = append(q.waiters, w) }
func (q *waitQueue) leave(w *waiter)   { q.waiters = without(q.waiters, w) }

// wake tells every waiter, the newest first, what has just happened.
func (q *waitQueue) wake(what Events) {
	for _, w := range slices.Backward(q.waiters) {
		w.wake(what)
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(each T) bool { return each == item })
}

// A sleeper is a call that is waiting.
type sleeper struct {
	call          *Call
	bell          chan struct{}
	awake         bool // the bell has rung, and the call has yet to look
	interruptible bool
	interrupted   bool
	expired       bool
}

func (s *sleeper) ring() {
	if !s.awake {
		s.awake = true
		s.bell <- struct{}{}
	}
}

// await returns when done reports true or the call's timeout passes. Until
// then it sleeps on the files' wait queues, and asks again at each wake-up.
func (k *Kernel) await(c *Call, done func() bool, files ...*file) error {
	if done() || c.Waits && c.Timeout == 0 {
		return nil
	}
	s := &sleeper{call: c, bell: make(chan struct{}, 1), interruptible: c.Waits}
	k.sleepers = append(k.sleepers, s)
	w := &waiter{wake: func(Events) { s.ring() }}
	for _, f := range files {
		f.queue().join(w)
		f.users++ // so that it stays open, even if another goroutine closes it
	}
	defer func(start time.Time) {
		c.Slept += k.config.Clock.Now().Sub(start)
		k.sleepers = without(k.sleepers, s)
		for _, f := range files {
			f.queue().leave(w)
			f.release(-1)
		}
	}(k.config.Clock.Now())
	if c.Timeout > 0 {
		stop := k.config.Clock.AfterFunc(c.Timeout, func() {
			k.mu.Lock()
			defer k.mu.Unlock()
			s.expired = true
			s.ring()
		})
		defer stop()
	}
	for {
		k.sleep(s)
		s.awake = false
		switch {
		case k.halted:
			runtime.Goexit()
		case done(), s.expired:
			return nil
		case s.interrupted:
			return syscall.EINTR
		}
	}
}

// sleep gives up the lock until the bell rings.
func (k *Kernel) sleep(s *sleeper) {
	k.mu.Unlock()
	defer k.mu.Lock()
	if k.config.Observer != nil {
		k.config.Observer.Sleep(s.call)
	}
	<-s.bell
}

// block repeats try for as long as it says EAGAIN, unless it must not wait.
// This is all that O_NONBLOCK changes.
func (k *Kernel) block(c *Call, f *file, flags int, try func() error) (err error) {
	_ = k.await(c, func() bool { // only a call that Waits is interrupted
		err = try()
		return !isAgain(err) || f.nonblocking || flags&DontWait != 0
	}, f)
	return err
}

func isAgain(err error) bool { return err == syscall.EAGAIN } //nolint:errorlint // the kernel never wraps an error
