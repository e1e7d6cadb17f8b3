package ae_test

import (
	"errors"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
	"eventloop/step07-full-loop/ae"
)

func newLoop(tb testing.TB, backend string) *ae.Loop {
	tb.Helper()
	loop, err := ae.New(backend)
	steptest.Must(tb, err)
	tb.Cleanup(func() { loop.Close() })
	return loop
}

// eachBackend runs test on a new loop of every kind. A test that hangs takes
// the process down with it, stacks and all.
func eachBackend(t *testing.T, test func(*ae.Loop)) {
	t.Helper()
	defer time.AfterFunc(steptest.Patience, func() { panic(t.Name() + " hung") }).Stop()
	for _, name := range poller.Names() {
		t.Log("back end:", name)
		loop := newLoop(t, name)
		if loop.Backend() != name {
			t.Errorf("asked for %s, got %s", name, loop.Backend())
		}
		test(loop)
	}
}

// A journal records what ran.
type journal []string

func (j *journal) note(entry string) func() { return func() { *j = append(*j, entry) } }

func (j *journal) file(entry string) func(int) { return func(int) { j.note(entry)() } }

func (j *journal) expect(t *testing.T, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, []string(*j)); diff != "" {
		t.Errorf("ran (-want +got):\n%s", diff)
	}
	*j = nil
}

func TestStopWakesAnIdleLoop(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		turns := 0
		loop.SetBeforeSleep(func() {
			if turns++; turns == 1 {
				time.AfterFunc(10*time.Millisecond, loop.Stop)
			}
		})
		steptest.Must(t, loop.Run())
		if turns > 3 {
			t.Errorf("an idle loop took %d turns", turns)
		}
	})
}

func TestStopIsNotLostBeforeRunAndHarmlessTwice(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var ran journal
		loop.AddTimeEvent(ae.TimeEvent{Fire: func() { ran.note("timer")(); loop.Stop() }})
		loop.Stop()
		loop.Stop()
		steptest.Must(t, loop.Run())
		ran.expect(t)
		steptest.Must(t, loop.Run())
		ran.expect(t, "timer")
	})
}

func TestPostsRunOnceAndInOrder(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var next [4]int // no lock: only the loop touches it
		var posters sync.WaitGroup
		for poster := range next {
			posters.Go(func() {
				for i := range 2000 {
					_ = loop.Post(func() {
						if next[poster] == i {
							next[poster]++
						}
					})
				}
			})
		}
		go func() { posters.Wait(); _ = loop.Post(loop.Stop) }()
		steptest.Must(t, loop.Run())
		if want := [4]int{2000, 2000, 2000, 2000}; next != want {
			t.Errorf("ran %v in order, want %v", next, want)
		}
	})
}

func TestCloseSettlesEverythingOnce(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var ran journal
		ours, _ := steptest.SocketPair(t)
		steptest.Must(t, loop.AddFileEvent(ours.FD, ae.Writable, ran.file("file")))
		loop.AddTimeEvent(ae.TimeEvent{Fire: ran.note("fire"), Finalize: ran.note("finalize")})
		steptest.Must(t, loop.Post(ran.note("posted")))
		steptest.Must(t, loop.Close())
		ran.expect(t, "posted", "finalize")

		loop.Stop()
		loop.RemoveFileEvent(ours.FD, ae.Writable)
		loop.AddTimeEvent(ae.TimeEvent{Fire: ran.note("fire"), Finalize: ran.note("too late")})
		_, turnErr := loop.ProcessEvents(ae.AllEvents)
		for i, err := range []error{
			turnErr, loop.Close(), loop.Post(ran.note("lost")), loop.AddFileEvent(ours.FD, ae.Readable, ran.file("lost")),
		} {
			if !errors.Is(err, ae.ErrClosed) {
				t.Errorf("call %d on a closed loop: %v, want ErrClosed", i, err)
			}
		}
		ran.expect(t, "too late")
	})
}

func lowestFree() (fds [4]int) {
	for i := range fds {
		fds[i], _ = unix.Dup(1)
		defer unix.Close(fds[i])
	}
	return fds
}

// go doc shows no fields for an alias.
func TestTheManualHasATimeEventsFields(t *testing.T) {
	if got, want := reflect.TypeFor[ae.TimeEvent]().PkgPath(), reflect.TypeFor[ae.Loop]().PkgPath(); got != want {
		t.Errorf("TimeEvent is declared in %s", got)
	}
}

func TestCloseReleasesItsDescriptors(t *testing.T) {
	eachBackend(t, func(other *ae.Loop) {
		before := lowestFree()
		steptest.Must(t, newLoop(t, other.Backend()).Close())
		if after := lowestFree(); after != before {
			t.Errorf("the free descriptors were %v, and are now %v", before, after)
		}
	})
}

func TestACallbackCannotRunOrCloseItsLoop(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		var runErr, closeErr error
		loop.AddTimeEvent(ae.TimeEvent{Fire: func() {
			runErr, closeErr = loop.Run(), loop.Close()
			loop.Stop()
		}})
		steptest.Must(t, loop.Run())
		if !errors.Is(runErr, ae.ErrBusy) || !errors.Is(closeErr, ae.ErrBusy) {
			t.Errorf("Run: %v, Close: %v, want ErrBusy from both", runErr, closeErr)
		}
	})
}

func TestSetSizeBoundsTheDescriptors(t *testing.T) {
	eachBackend(t, func(loop *ae.Loop) {
		a, b := steptest.SocketPair(t)
		nothing := func(int) {}
		steptest.Must(t, loop.Resize(1))
		steptest.Must(t, loop.AddFileEvent(a.FD, ae.Readable, nothing))
		steptest.Must(t, loop.AddFileEvent(a.FD, ae.Writable, nothing))
		if err := loop.AddFileEvent(b.FD, ae.Readable, nothing); !errors.Is(err, ae.ErrSetSize) {
			t.Errorf("a second descriptor: %v, want ErrSetSize", err)
		}
		if err := loop.Resize(0); !errors.Is(err, ae.ErrSetSize) || loop.SetSize() != 1 {
			t.Errorf("shrinking below use: %v, and the size is %d", err, loop.SetSize())
		}
		if loop.FileEvents(a.FD) != ae.Readable|ae.Writable || loop.FileEvents(b.FD) != ae.None {
			t.Errorf("the masks are %v and %v", loop.FileEvents(a.FD), loop.FileEvents(b.FD))
		}
	})
}

func TestWaitNeedsNoLoop(t *testing.T) {
	ours, theirs := steptest.SocketPair(t)
	expect := func(fd int, mask ae.Mask, timeout time.Duration, want ae.Mask) {
		t.Helper()
		start := time.Now()
		got, err := ae.Wait(fd, mask, timeout)
		if err != nil || got != want || (got == ae.None && time.Since(start) < timeout) {
			t.Errorf("Wait(%v, %v) = %v, %v after %v, want %v", mask, timeout, got, err, time.Since(start), want)
		}
	}
	expect(ours.FD, ae.Readable, 1500*time.Microsecond, ae.None)
	expect(ours.FD, ae.Readable|ae.Writable, 0, ae.Writable)
	theirs.Send("x")
	expect(ours.FD, ae.Readable, -1, ae.Readable)

	reader, writer := steptest.Pipe(t)
	writer.Close()
	expect(reader.FD, ae.Readable, steptest.Patience, ae.Readable)
	for _, fd := range []int{-1, 1000} {
		if _, err := ae.Wait(fd, ae.Readable, 0); !errors.Is(err, unix.EBADF) {
			t.Errorf("Wait on descriptor %d: %v, want EBADF", fd, err)
		}
	}
}
