package fileevent

import (
	"errors"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
)

const both = poller.Readable | poller.Writable

// A fixture is a table over a real back end, and a log of the callbacks run.
type fixture struct {
	*Table
	t   *testing.T
	log []string
}

func eachBackend(t *testing.T, test func(*fixture)) {
	t.Helper()
	for _, name := range poller.Names() {
		t.Log("back end:", name)
		p, err := poller.New(name)
		steptest.Must(t, err)
		test(&fixture{Table: New(p), t: t})
		steptest.Must(t, p.Close())
	}
}

func (f *fixture) on(fd int, mask poller.Mask, name string, then ...func()) {
	f.t.Helper()
	steptest.Must(f.t, f.Add(fd, mask, func(int) {
		f.log = append(f.log, name)
		for _, action := range then {
			action()
		}
	}))
}

// turn checks which callbacks one turn runs.
func (f *fixture) turn(want ...string) {
	f.t.Helper()
	f.log = nil
	fired, err := f.Wait(0)
	steptest.Must(f.t, err)
	if ran := f.Dispatch(fired); ran != len(f.log) {
		f.t.Errorf("Dispatch returned %d after %d callbacks", ran, len(f.log))
	}
	if diff := cmp.Diff(want, f.log); diff != "" {
		f.t.Errorf("callbacks (-want +got):\n%s", diff)
	}
}

func TestDescriptorZeroHasTwoCallbacks(t *testing.T) {
	stdin, err := unix.Dup(0)
	steptest.Must(t, err)
	defer func() { steptest.Must(t, errors.Join(unix.Dup2(stdin, 0), unix.Close(stdin))) }()
	ours, theirs := steptest.SocketPair(t)
	steptest.Must(t, unix.Dup2(ours.FD, 0))
	theirs.Send("x")

	eachBackend(t, func(f *fixture) {
		f.on(0, poller.Writable, "write")
		f.on(0, poller.Readable, "read")
		f.turn("read", "write")
		f.Remove(0, poller.Readable)
		f.turn("write")
	})
}

func TestAReadCallbackCanCancelTheWrite(t *testing.T) {
	eachBackend(t, func(f *fixture) {
		ours, theirs := steptest.SocketPair(t)
		theirs.Send("x")
		f.on(ours.FD, poller.Readable, "read", func() { f.Remove(ours.FD, both) })
		f.on(ours.FD, poller.Writable, "write")
		f.turn("read")
		f.turn()
	})
}

func TestAStaleEventSkipsAReusedDescriptor(t *testing.T) {
	eachBackend(t, func(f *fixture) {
		a, b := steptest.SocketPair(t)
		quiet, quietPeer := steptest.SocketPair(t)
		a.Send("x")
		b.Send("x")
		// Either may come first, so each replaces the other.
		for ours, other := range map[*steptest.End]*steptest.End{a: b, b: a} {
			f.on(ours.FD, poller.Readable, "old", func() {
				f.Remove(ours.FD, both)
				f.Remove(other.FD, both)
				steptest.Must(t, unix.Dup2(quiet.FD, other.FD)) // closes it and reuses its number
				f.on(other.FD, poller.Readable, "new")
			})
		}
		f.turn("old")
		f.turn()
		quietPeer.Send("x")
		f.turn("new")
	})
}

func TestAClosedPipeWakesItsReader(t *testing.T) {
	eachBackend(t, func(f *fixture) {
		reader, writer := steptest.Pipe(t)
		f.on(reader.FD, poller.Readable, "read", func() { f.Remove(reader.FD, both) })
		writer.Close()
		f.turn("read")
		if fired, _ := f.Wait(0); len(fired) != 0 {
			t.Errorf("the loop would spin on %v", fired)
		}
	})
}

func TestARefusedRegistrationChangesNothing(t *testing.T) {
	eachBackend(t, func(f *fixture) {
		const closed = 1000
		if err := f.Add(closed, both, func(int) {}); !errors.Is(err, unix.EBADF) {
			t.Errorf("adding a closed descriptor: %v, want EBADF", err)
		}
		fd := int(os.Stdout.Fd())
		if f.Add(fd, both, nil) == nil || f.Add(fd, poller.None, func(int) {}) == nil {
			t.Error("an event with no callback or no mask was accepted")
		}
		f.Remove(-1, both)
		if f.Len() != 0 {
			t.Errorf("the map holds %v", f.events)
		}
	})
}

func TestANumberClosedWithoutRemovalCanBeAddedAgain(t *testing.T) {
	for _, mask := range []poller.Mask{poller.Readable, poller.Writable} {
		eachBackend(t, func(f *fixture) {
			old, _ := steptest.SocketPair(t)
			next, nextPeer := steptest.SocketPair(t)
			f.on(old.FD, poller.Readable, "old")
			steptest.Must(t, unix.Dup2(next.FD, old.FD)) // closes it and reuses its number
			f.on(old.FD, mask, "new")
			nextPeer.Send("x")
			f.turn("new")
			if got := f.Mask(old.FD); got != mask {
				t.Errorf("watched for %v, want %v", got, mask)
			}
		})
	}
}

func TestAddingAgainReplacesOnlyThatCallback(t *testing.T) {
	eachBackend(t, func(f *fixture) {
		ours, theirs := steptest.SocketPair(t)
		theirs.Send("x")
		f.on(ours.FD, both, "first")
		f.on(ours.FD, poller.Readable, "second")
		f.turn("second", "first")
	})
}
