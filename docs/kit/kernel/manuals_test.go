package kernel_test

// Each test here is a statement in the manual of kqueue or of event ports.

import (
	"syscall"
	"testing"

	"eventloop/docs/kit/kernel"
)

const reads, writes = kernel.FilterRead, kernel.FilterWrite

func (r *rig) change(filter int16, flags uint16) kernel.Kevent {
	return kernel.Kevent{Ident: uint64(r.fd), Filter: filter, Flags: flags}
}

// kevent makes the changes, and returns each event's filter and data.
func (r *rig) kevent(kq int, changes ...kernel.Kevent) map[int16]int64 {
	r.t.Helper()
	events, err := r.Kevent(kq, changes, 8, 0)
	r.ok(0, err)
	data := map[int16]int64{}
	for _, event := range events {
		data[event.Filter] += event.Data
	}
	return data
}

func TestKqueueReportsEachFilterApartWithItsByteCount(t *testing.T) {
	r := newRig(t)
	kq := r.ok(r.Kqueue())
	r.send("ab")
	r.send("c")
	add := r.change(reads, kernel.KeventAdd)
	equal(t, map[int16]int64{reads: 3, writes: 4}, r.kevent(kq, add, add, r.change(writes, kernel.KeventAdd)))
	equal(t, map[int16]int64{reads: 3}, r.kevent(kq, r.change(writes, kernel.KeventDelete)))
	equal(t, nil, r.kevent(kq, r.change(reads, kernel.KeventDisable)))
	equal(t, map[int16]int64{reads: 3}, r.kevent(kq, r.change(reads, kernel.KeventEnable)))
	r.ok(r.Read("read", r.fd, make([]byte, 3), 0))
	equal(t, nil, r.kevent(kq))
}

func TestKqueueFlagsDecideWhatFollowsAnEvent(t *testing.T) {
	for flag, want := range map[uint16]struct {
		Again, AfterMore int
		Enabling         error
	}{
		0:                     {1, 1, nil},
		kernel.KeventClear:    {0, 1, nil},
		kernel.KeventDispatch: {0, 0, nil},
		kernel.KeventOneShot:  {0, 0, syscall.ENOENT},
	} {
		r, got := newRig(t), want
		kq := r.ok(r.Kqueue())
		r.send("a")
		equal(t, 1, len(r.kevent(kq, r.change(reads, kernel.KeventAdd|flag))))
		got.Again = len(r.kevent(kq))
		r.send("b")
		got.AfterMore = len(r.kevent(kq))
		_, got.Enabling = r.Kevent(kq, []kernel.Kevent{r.change(reads, kernel.KeventEnable)}, 0, -1)
		equal(t, want, got)
	}
}

func TestKqueueReportsEndOfFileWhileBytesAreUnread(t *testing.T) {
	r := newRig(t)
	kq := r.ok(r.Kqueue())
	r.send("ab")
	r.ok(0, r.alice.Reset())
	events, _ := r.Kevent(kq, []kernel.Kevent{r.change(reads, kernel.KeventAdd)}, 1, 0)
	want := r.change(reads, kernel.KeventAdd|kernel.KeventEOF)
	want.Data, want.Fflags = 2, uint32(syscall.ECONNRESET)
	equal(t, []kernel.Kevent{want}, events)
}

func TestKqueueReturnsErrorsAndReceiptsAsEventsIfThereIsRoom(t *testing.T) {
	r := newRig(t)
	kq := r.ok(r.Kqueue())
	equal(t, map[int16]int64{reads: int64(syscall.ENOENT), writes: 0},
		r.kevent(kq, r.change(reads, kernel.KeventDelete), r.change(writes, kernel.KeventAdd|kernel.KeventReceipt)))
}

func TestKqueueForgetsAClosedDescriptorThoughADupIsOpen(t *testing.T) {
	r := newRig(t)
	kq := r.ok(r.Kqueue())
	equal(t, 1, len(r.kevent(kq, r.change(writes, kernel.KeventAdd))))
	r.ok(r.Dup(r.fd, 0, 0))
	r.ok(0, r.Close(r.fd))
	equal(t, nil, r.kevent(kq))
}

func TestAPortSendsOneEventForEachAssociation(t *testing.T) {
	r := newRig(t)
	port := r.ok(r.PortCreate())
	get := func(want string) {
		t.Helper()
		_, _ = r.PortGet(port, 1, 8, 0) // the rig has the results
		r.last("port_getn(5, 8, 0s) = " + want)
	}
	r.ok(0, r.PortAssociate(port, r.fd, kernel.In))
	get("-1 ETIMEDOUT")
	r.send("a")
	get("1 [4:IN]")
	r.send("b")
	get("-1 ETIMEDOUT")
	equal[error](t, syscall.ENOENT, r.PortDissociate(port, r.fd))
	r.ok(0, r.PortAssociate(port, r.fd, kernel.In))
	r.ok(0, r.PortAssociate(port, r.fd, kernel.Out)) // in place of In
	get("1 [4:OUT]")
	r.ok(0, r.PortAssociate(port, r.fd, kernel.In))
	r.ok(0, r.PortDissociate(port, r.fd))
	get("-1 ETIMEDOUT")
}
