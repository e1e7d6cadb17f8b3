//go:build exercise

package dispatch

import (
	"fmt"
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
)

const (
	read  = poller.Readable
	write = poller.Writable
	both  = read | write
)

// A rig is a table on a kernel that takes notes.
type rig struct {
	table
	calls, ran check.Log
	refusal    error
}

func newRig() *rig {
	r := &rig{table: table{events: map[int]event{}}}
	r.control = func(op op, fd int, mask poller.Mask) error {
		if op == opDel {
			r.calls.Note(fmt.Sprint("DEL ", fd)) // the kernel ignores its mask
		} else {
			r.calls.Note(fmt.Sprintf("%s %d %s", op, fd, mask))
		}
		return r.refusal
	}
	return r
}

func (r *rig) watch(t *testing.T, fd int, mask poller.Mask, name string) {
	t.Helper()
	err := r.add(fd, mask, func(fd int) { r.ran.Note(fmt.Sprint(name, " ", fd)) })
	check.NoError(t, "add succeeds", err)
}

// fire dispatches, and says what fired if the wrong callbacks run.
func (r *rig) fire(t *testing.T, fired []poller.Fired, note string, want ...string) {
	t.Helper()
	r.dispatch(fired)
	what := "when the wait reports"
	for _, f := range fired {
		what += fmt.Sprintf(" %d %s,", f.FD, f.Mask)
	}
	r.ran.Expect(t, what+note+" the callbacks", want...)
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/05-file-events.md#back-ends"
	checkStore(t)
	check.Reading = "docs/05-file-events.md#dispatch"
	checkDispatch(t)
}

func checkStore(t *testing.T) {
	t.Helper()
	check.That(t, "the first event is an ADD, the last removal a DEL, and the rest MOD", func(t *testing.T) {
		t.Helper()
		r := newRig()
		r.watch(t, 5, read, "read")
		r.calls.Expect(t, "system calls for a new descriptor", "ADD 5 readable")
		r.watch(t, 5, write, "write")
		r.calls.Expect(t, "system calls for its second event", "MOD 5 readable|writable")
		check.NoError(t, "remove succeeds", r.remove(5, read))
		r.calls.Expect(t, "system calls to remove one of the two", "MOD 5 writable")
		check.NoError(t, "remove succeeds", r.remove(5, write))
		r.calls.Expect(t, "system calls to remove the last", "DEL 5")
		check.Equal(t, "entries left in the map", len(r.events), 0)
	})
	check.That(t, "an unchanged mask costs no system call", func(t *testing.T) {
		t.Helper()
		r := newRig()
		r.watch(t, 5, read, "old")
		r.watch(t, 5, read, "new")
		check.NoError(t, "remove succeeds", r.remove(6, both))
		r.calls.Expect(t, "system calls to add 5 twice and remove 6, which is unknown", "ADD 5 readable")
		check.Equal(t, "entries in the map", len(r.events), 1)
		r.events[5].onRead(5)
		r.ran.Expect(t, "the callback in the map", "new 5")
	})
	check.That(t, "a refusal is returned, and changes nothing", func(t *testing.T) {
		t.Helper()
		r := newRig()
		r.watch(t, 5, read, "read")
		r.refusal = unix.ENOSPC
		check.Equal(t, "the error", r.add(5, write, func(int) {}), r.refusal)
		check.Equal(t, "the error", r.add(6, read, func(int) {}), r.refusal)
		check.Equal(t, "descriptor 5's mask", r.events[5].mask(), read)
		check.Equal(t, "entries in the map", len(r.events), 1)
	})
}

func checkDispatch(t *testing.T) {
	t.Helper()
	check.That(t, "what fired is run, read before write", func(t *testing.T) {
		t.Helper()
		r := newRig()
		for fd := 5; fd <= 7; fd++ {
			r.watch(t, fd, write, "write")
			r.watch(t, fd, read, "read")
		}
		r.fire(t, []poller.Fired{{FD: 6, Mask: read}, {FD: 5, Mask: write}}, "", "read 6", "write 5")
		r.fire(t, []poller.Fired{{FD: 7, Mask: both}}, " which is two bits of one mask,", "read 7", "write 7")
	})
	check.That(t, "a hang-up, which fires both, runs only the callback that there is", func(t *testing.T) {
		t.Helper()
		r := newRig()
		r.watch(t, 5, read, "read")
		r.watch(t, 6, write, "write")
		r.fire(t, []poller.Fired{{FD: 5, Mask: both}, {FD: 6, Mask: both}}, "", "read 5", "write 6")
	})
	check.That(t, "a callback removed earlier in the turn does not run", func(t *testing.T) {
		t.Helper()
		r := newRig()
		r.watch(t, 5, write, "write")
		r.watch(t, 6, read, "read")
		r.watch(t, 7, read, "read")
		steptest.Must(t, r.add(5, read, func(int) {
			steptest.Must(t, r.remove(5, both))
			steptest.Must(t, r.remove(6, both))
		}))
		r.fire(t, []poller.Fired{{FD: 5, Mask: both}, {FD: 6, Mask: read}, {FD: 7, Mask: read}},
			" and 5's read callback removes 5 and 6,", "read 7")
	})
}
