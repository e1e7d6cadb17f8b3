package poller

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sys/unix"

	"eventloop/docs/kit/steptest"
)

// eachBackend runs one clause of the Poller contract against every back end.
func eachBackend(t *testing.T, test func(Poller)) {
	t.Helper()
	for _, name := range Names() {
		t.Log("back end:", name)
		p, err := New(name)
		steptest.Must(t, err)
		if p.Name() != name {
			t.Errorf("New(%q) is named %q", name, p.Name())
		}
		test(p)
		steptest.Must(t, p.Close())
	}
}

// expect checks what is ready now.
func expect(t *testing.T, p Poller, want ...Fired) {
	t.Helper()
	got, err := p.Wait(0)
	steptest.Must(t, err)
	byFD := cmpopts.SortSlices(func(a, b Fired) bool { return a.FD < b.FD })
	if diff := cmp.Diff(want, got, byFD, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s fired (-want +got):\n%s", p.Name(), diff)
	}
}

func TestReadinessIsReportedUntilItEnds(t *testing.T) {
	eachBackend(t, func(p Poller) {
		a, b := steptest.SocketPair(t)
		steptest.Must(t, p.Update(a.FD, None, Readable))
		steptest.Must(t, p.Update(b.FD, None, Writable))
		expect(t, p, Fired{b.FD, Writable})
		b.Fill()
		expect(t, p, Fired{a.FD, Readable})
		expect(t, p, Fired{a.FD, Readable})
		a.Drain()
		expect(t, p, Fired{b.FD, Writable})
	})
}

func TestEveryChangeOfMaskTakesEffect(t *testing.T) {
	eachBackend(t, func(p Poller) {
		const both = Readable | Writable
		a, b := steptest.SocketPair(t)
		b.Send("x")
		from := None
		for _, to := range []Mask{ // each of the twelve changes, once
			Readable, None, Writable, None, both, Readable, Writable, Readable, both, Writable, both, None,
		} {
			steptest.Must(t, p.Update(a.FD, from, to))
			if from = to; to == None {
				expect(t, p)
			} else {
				expect(t, p, Fired{a.FD, to})
			}
		}
	})
}

func TestHangUpWakesAReaderAndFailureAWriter(t *testing.T) {
	eachBackend(t, func(p Poller) {
		for _, mask := range []Mask{Readable, Writable} {
			ours, theirs := steptest.Pipe(t)
			if mask == Writable {
				ours, theirs = theirs, ours
				ours.Fill()
			}
			steptest.Must(t, p.Update(ours.FD, None, mask))
			theirs.Close()
			fired, err := p.Wait(0)
			if err != nil || len(fired) != 1 || fired[0].Mask&mask == 0 {
				t.Errorf("%s: fired %v, %v, want %v", p.Name(), fired, err, mask)
			}
			steptest.Must(t, p.Update(ours.FD, mask, None))
		}
	})
}

func TestABadDescriptorIsRefusedAndForgotten(t *testing.T) {
	eachBackend(t, func(p Poller) {
		for _, fd := range []int{-1, 1000, 1 << 20} {
			if p.Update(fd, None, Readable) == nil {
				t.Errorf("%s accepted descriptor %d", p.Name(), fd)
			}
		}
		expect(t, p)
	})
}

func TestSelectNamesADescriptorThatWasClosedWhileWatched(t *testing.T) {
	p, err := New("select")
	steptest.Must(t, err)
	a, b := steptest.SocketPair(t)
	steptest.Must(t, errors.Join(p.Update(a.FD, None, Readable), p.Update(b.FD, None, Writable)))
	want := fmt.Sprintf("descriptor %d was closed without being removed", b.FD)
	b.Close()
	if _, err := p.Wait(0); !errors.Is(err, unix.EBADF) || !strings.Contains(err.Error(), want) {
		t.Errorf("Wait: %v, want EBADF and %q", err, want)
	}
}

func TestEpollSaysWhyItRefusesARegularFile(t *testing.T) {
	if !slices.Contains(Names(), "epoll") {
		t.Skip("skipped: needs epoll")
	}
	p, err := New("epoll")
	steptest.Must(t, err)
	defer p.Close()
	fd, err := unix.Open("poller.go", unix.O_RDONLY, 0)
	steptest.Must(t, err)
	defer unix.Close(fd)
	if err := p.Update(fd, None, Readable); !errors.Is(err, unix.EPERM) || !strings.Contains(err.Error(), "regular file") {
		t.Errorf("Update: %v, want EPERM and its cause", err)
	}
}

func TestWaitNeverTimesOutEarly(t *testing.T) {
	eachBackend(t, func(p Poller) {
		const timeout = 2500 * time.Microsecond
		early := 0
		for range 10 {
			start := time.Now()
			_, err := p.Wait(timeout)
			steptest.Must(t, err)
			if time.Since(start) < timeout {
				early++
			}
		}
		if early > 2 { // the runtime's own signals may end a wait or two
			t.Errorf("%s: %d of 10 waits ended early", p.Name(), early)
		}
	})
}

func TestHugeAndEndlessTimeoutsWaitForAnEvent(t *testing.T) {
	eachBackend(t, func(p Poller) {
		for _, timeout := range []time.Duration{Forever, math.MaxInt64, 1 << 32 * time.Millisecond} {
			a, b := steptest.SocketPair(t)
			steptest.Must(t, p.Update(a.FD, None, Readable))
			sent := make(chan struct{})
			time.AfterFunc(10*time.Millisecond, func() { b.Send("x"); close(sent) })
			waits := 0
			for fired := []Fired(nil); len(fired) == 0; waits++ {
				var err error
				fired, err = p.Wait(timeout)
				steptest.Must(t, err)
			}
			<-sent
			if waits > 3 {
				t.Errorf("%s: a timeout of %v took %d waits", p.Name(), timeout, waits)
			}
			steptest.Must(t, p.Update(a.FD, Readable, None))
		}
	})
}

func TestMillisecondsRoundUpAndFit32Bits(t *testing.T) {
	for timeout, want := range map[time.Duration]int{
		Forever: -1, 0: 0, 1: 1, time.Millisecond: 1, 10500 * time.Microsecond: 11, math.MaxInt64: 86_400_000,
	} {
		if got := Milliseconds(timeout); got != want {
			t.Errorf("Milliseconds(%v) = %d, want %d", timeout, got, want)
		}
	}
}
