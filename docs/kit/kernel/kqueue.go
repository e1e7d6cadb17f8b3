package kernel

import (
	"strings"
	"syscall"
	"time"
)

// A kqueue follows kqueue(2) in the manuals of FreeBSD and macOS. It works as
// an epoll instance does, but reading and writing are separate entries, and an
// entry ends as soon as its own descriptor is closed.
type kqueue struct{ epoll }

// The filters and flags of a Kevent. The values are those of FreeBSD and macOS.
const (
	FilterRead  = -1
	FilterWrite = -2

	KeventAdd      = 0x1
	KeventDelete   = 0x2
	KeventEnable   = 0x4
	KeventDisable  = 0x8
	KeventOneShot  = 0x10 // delete it after its first event
	KeventClear    = 0x20 // edge-triggered
	KeventReceipt  = 0x40 // report the change's result as an event
	KeventDispatch = 0x80 // disable it after each event
	KeventError    = 0x4000
	KeventEOF      = 0x8000
)

// A Kevent is a change on its way in, and an event on its way out.
type Kevent struct {
	Ident  uint64
	Filter int16
	Flags  uint16
	Fflags uint32
	Data   int64
	Udata  *byte
}

func (e Kevent) condition() Events {
	return when(e.Filter == FilterRead, In) | when(e.Filter == FilterWrite, Out)
}

func (e Kevent) interest() Events {
	return e.condition() | when(e.Flags&KeventClear != 0, Edge) | when(e.Flags&(KeventOneShot|KeventDispatch) != 0, OneShot)
}

func (e Kevent) action() string {
	for bit, name := range []string{"ADD", "DELETE", "ENABLE", "DISABLE"} {
		if e.Flags&(1<<bit) != 0 {
			return name
		}
	}
	return "0"
}

func (q *kqueue) change(k *Kernel, change Kevent) error {
	fd := int(change.Ident)
	f, err := k.file(fd)
	if change.condition() == 0 || err == nil && reaches(f.object, &q.epoll) {
		return syscall.EINVAL
	} else if err != nil {
		return err
	}
	key := itemKey{fd, f, change.Filter}
	it := q.interests[key]
	switch {
	case it == nil && change.Flags&KeventAdd == 0:
		return syscall.ENOENT
	case it == nil:
		it = q.addForDescriptor(key)
		it.kevent = change
	}
	it.kevent.Udata = change.Udata
	switch {
	case change.Flags&KeventDelete != 0:
		q.remove(it)
	case change.Flags&KeventDisable != 0:
		it.events = 0
	case change.Flags&(KeventAdd|KeventEnable) != 0:
		q.modify(it, EpollEvent{Events: it.kevent.interest()})
	}
	return nil
}

// addForDescriptor adds an item that wants nothing yet, and ends with its descriptor.
func (ep *epoll) addForDescriptor(key itemKey) *item {
	it := ep.add(key)
	it.closed = func(fd int, _ bool) {
		if fd == key.fd {
			ep.remove(it)
		}
	}
	return it
}

// event fills in how many bytes or clients are waiting, or how much room there is.
func (it *item) event(ready Events) Kevent {
	event, reading := it.kevent, it.filter == FilterRead
	var d Descriptor
	it.file.describe(&d)
	switch {
	case reading:
		event.Data = int64(len(d.Receive.Data) + len(d.Backlog))
	case d.Kind == KindConnection:
		event.Data = int64(d.Send.Size - len(d.Send.Data))
	default:
		event.Data = int64(d.Far.Size - len(d.Far.Data))
	}
	if ready&unasked != 0 || reading && it.file.ready()&PeerClosed != 0 {
		event.Flags |= KeventEOF
		if s, ok := it.file.object.(*socket); ok {
			event.Fflags = uint32(number(s.err))
		}
	}
	return event
}

// Kqueue is kqueue(2).
func (k *Kernel) Kqueue() (int, error) { return k.create("kqueue", &kqueue{newEpoll()}, 0) }

// Kevent is kevent(2): it makes the changes, and then waits for up to most events.
func (k *Kernel) Kevent(kq int, changes []Kevent, most int, timeout time.Duration) (events []Kevent, err error) {
	c := &Call{Name: "kevent", FD: kq, Size: most, Waits: most > 0, Timeout: timeout}
	var actions []string
	for _, change := range changes {
		c.Watch, actions = append(c.Watch, Event{int(change.Ident), change.interest()}), append(actions, change.action())
	}
	c.Op = strings.Join(actions, " ")
	_, err = k.call(c, func() (int, error) {
		f, q, err := lookup[*kqueue](k, kq, syscall.EBADF)
		if err != nil {
			return 0, err
		}
		for _, change := range changes {
			if err := q.change(k, change); err != nil || change.Flags&KeventReceipt != 0 {
				if len(events) == most { // no room to report it as an event
					return len(events), err
				}
				change.Flags, change.Data = KeventError, int64(number(err))
				events = append(events, change)
			}
		}
		if len(events) > 0 || most == 0 {
			return len(events), nil
		}
		err = k.await(c, func() bool {
			q.collect(c.room(), func(it *item, ready Events) {
				events = append(events, it.event(ready))
				c.Ready = append(c.Ready, Event{it.fd, it.kevent.condition()})
				if it.kevent.Flags&KeventOneShot != 0 {
					q.remove(it)
				}
			})
			return len(events) > 0
		}, f)
		return len(events), err
	})
	return events, err
}
