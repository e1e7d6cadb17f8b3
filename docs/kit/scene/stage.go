package scene

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/kernel/unix"
	"eventloop/step01-blocking-io/sock"
)

// A stage is one scene in progress. The script and the server take turns, so
// that a seed always gives the same story: the script holds mu except in
// [stage.pass], and the server needs it to start or finish a call.
type stage struct {
	Server
	k      *kernel.Kernel
	random *rand.Rand
	buffer int // the size of each socket buffer
	stop   context.CancelFunc

	mu       sync.Mutex
	changed  sync.Cond // something has happened that the server may be waiting for
	resting  int       // how many of the server's goroutines wait for that
	stopping bool      // the server has been asked to stop
	returned bool
	over     bool

	clients []*client
	ledger
	history []entry
	film    *film
	failure *failure
}

// perform plays one script, on a new kernel and a virtual clock.
func perform(t *testing.T, server Server, script script, seed uint64, f *film) (s *stage) {
	t.Helper()
	s = &stage{Server: server, random: rand.New(rand.NewPCG(seed, 0)), ledger: newLedger(), film: f}
	s.changed.L, s.buffer = &s.mu, 16<<s.random.IntN(9)
	defer log.SetOutput(log.Writer())
	defer unix.Use(nil)
	defer func() {
		// Synctest objects to goroutines that never end, but a server may have them.
		if cause := recover(); cause != nil && (!s.over || !strings.HasPrefix(fmt.Sprint(cause), "deadlock")) {
			panic(cause)
		}
	}()
	today := time.Now()
	synctest.Test(t, func(*testing.T) {
		time.Sleep(time.Until(today)) // the clock starts in 2000, but package timeevent has read the real one
		s.k = kernel.New(kernel.Config{BufferSize: s.buffer, Observer: s, Clock: s})
		unix.Use(s.k)
		var director sync.WaitGroup
		director.Go(func() { s.direct(script) })
		director.Wait()
	})
	return s
}

func (s *stage) direct(script script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.end()
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	go s.serve(ctx)
	s.pass(0)
	script.play(s)
	s.everyoneLeaves()
}

func (s *stage) serve(ctx context.Context) {
	var err error
	defer func() {
		cause := recover()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.returned = true; cause != nil {
			where := position(panicking())
			// A deferred close would seem to have been made by the line that panicked.
			s.history = slices.DeleteFunc(s.history, func(e entry) bool {
				return e.call != nil && e.call.Name == "close" && position(e.call.Callers()) == where
			})
			s.fail("no panic", "", "panic: %v, at %s", cause, where)
		} else if err != nil || !s.stopping {
			s.fail("the server keeps running", "an error that should cost one client, or nothing, ends the loop", "it returned: %v", err)
		}
	}()
	ln, err := sock.Listen("127.0.0.1:0")
	if err == nil && s.ServeUntil != nil {
		err = s.ServeUntil(ctx, ln)
	} else if err == nil {
		err = s.Serve(ln)
	}
}

// pass lets the server run for d, and then until it has nothing to do. If the
// scene has failed, it ends the script.
func (s *stage) pass(d time.Duration) {
	s.changed.Broadcast()
	s.yield(d)
	// If it waits but not in the kernel, that is most likely in time.Sleep.
	for nap := time.Millisecond; s.resting == 0 && !s.returned && nap < time.Hour; nap *= 2 {
		s.yield(nap)
	}
	if s.over {
		runtime.Goexit()
	}
}

func (s *stage) yield(d time.Duration) {
	s.mu.Unlock()
	defer s.mu.Lock()
	time.Sleep(d)
	synctest.Wait()
}

// rest holds one of the server's goroutines until something happens.
func (s *stage) rest() {
	s.resting++
	s.changed.Wait()
	s.resting--
}

// end disposes of the server, which exits at its next call.
func (s *stage) end() {
	s.over = true
	s.k.Halt()
	s.changed.Broadcast()
}

// Now is the kernel's clock.
func (*stage) Now() time.Time { return time.Now() }

// AfterFunc times the kernel's waits, and lets the server see that one has ended.
func (s *stage) AfterFunc(d time.Duration, f func()) (stop func() bool) {
	return time.AfterFunc(d, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		f()
		s.changed.Broadcast()
	}).Stop
}
