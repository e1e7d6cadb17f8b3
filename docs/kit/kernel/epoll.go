package kernel

import (
	"slices"
	"syscall"
	"time"
)

// An epoll is an epoll instance.
type epoll struct {
	waitQueue // who is asleep in epoll_wait
	noBytes
	interests map[itemKey]*item // everything that it watches
	readyList []*item           // the few of those that may be ready
}

// An interest is in a number and a file together. If the number is closed
// while a dup keeps the file open, the interest lives on.
type itemKey struct {
	fd     int
	file   *file
	filter int16 // only a kqueue uses this
}

// An item is one entry of the interest set.
type item struct {
	itemKey
	waiter        // its place in the file's wait queue
	events Events // what is wanted, with Edge and OneShot
	data   uint64 // the program's own, handed back with each event
	listed bool   // it is on the ready list

	kevent Kevent // in a kqueue, the change that added it
	sent   Events // in a port, the event that it has sent
}

func newEpoll() epoll { return epoll{interests: map[itemKey]*item{}} }

// An EpollEvent is what a program gives to EpollCtl and gets from EpollWait.
type EpollEvent struct {
	Events Events
	Data   uint64
}

// The operations of EpollCtl.
const (
	EpollAdd = 1 + iota
	EpollDelete
	EpollModify
)

// add joins the file's wait queue, and stays there. Select has to do that
// again at every call.
func (ep *epoll) add(key itemKey) *item {
	it := &item{itemKey: key}
	it.wake = func(what Events) { ep.notice(it, what) }
	it.closed = func(_ int, lastOfFile bool) {
		if lastOfFile {
			ep.remove(it)
		}
	}
	ep.interests[key] = it
	key.file.queue().join(&it.waiter)
	return it
}

func (ep *epoll) modify(it *item, event EpollEvent) {
	it.events, it.data = event.Events|unasked, event.Data
	ep.notice(it, it.file.ready()) // it may be ready already
}

func (ep *epoll) remove(it *item) {
	delete(ep.interests, it.itemKey)
	it.file.queue().leave(&it.waiter)
	if it.listed {
		ep.readyList = without(ep.readyList, it)
	}
}

// notice runs when something happens to a watched file, such as bytes arriving.
func (ep *epoll) notice(it *item, what Events) {
	if what&it.events == 0 {
		return
	}
	if !it.listed {
		it.listed = true
		ep.readyList = append(ep.readyList, it)
	}
	ep.wake(In)
}

// collect is the work of epoll_wait. It never looks at the interest set, so
// idle connections cost it nothing.
func (ep *epoll) collect(most int, report func(*item, Events)) {
	for left := len(ep.readyList); left > 0 && most > 0; left-- {
		it := ep.readyList[0]
		ep.readyList, it.listed = ep.readyList[1:], false
		events := it.file.ready() & it.events
		if events == 0 {
			continue // it was ready, but is no longer
		}
		report(it, events)
		most--
		if it.events&OneShot != 0 {
			it.events = 0 // silent until the next MOD
		} else if it.events&Edge == 0 {
			// Level-triggered: go to the back of the list, to be asked again.
			ep.readyList, it.listed = append(ep.readyList, it), true
		}
	}
}

// An instance is itself a file, which is readable when it has events.
func (ep *epoll) ready() Events {
	return when(slices.ContainsFunc(ep.readyList, func(it *item) bool { return it.file.ready()&it.events != 0 }), In)
}

func (ep *epoll) close() {
	for _, it := range ep.interests {
		it.file.queue().leave(&it.waiter)
	}
}

func (ep *epoll) instance() *epoll { return ep }

// reaches reports whether o is target, or is an instance that watches it.
func reaches(o object, target *epoll) bool {
	watcher, ok := o.(interface{ instance() *epoll })
	if !ok {
		return false
	}
	ep := watcher.instance()
	for key := range ep.interests {
		if reaches(key.file.object, target) {
			return true
		}
	}
	return ep == target
}

// EpollCreate is epoll_create1(2).
func (k *Kernel) EpollCreate(flags int) (int, error) {
	ep := newEpoll()
	return k.create("epoll_create1", &ep, flags)
}

// EpollCtl is epoll_ctl(2).
func (k *Kernel) EpollCtl(epfd, op, fd int, event EpollEvent) error {
	name := map[int]string{EpollAdd: "ADD", EpollDelete: "DEL", EpollModify: "MOD"}[op]
	return k.on(&Call{Name: "epoll_ctl", FD: epfd, Op: name, Watch: []Event{{fd, event.Events}}}, func(self *file) error {
		f, err := k.file(fd)
		if err != nil {
			return err
		} else if plain, ok := f.object.(*plainFile); ok && plain.kind != KindTerminal {
			return syscall.EPERM // it is always ready
		}
		ep, ok := self.object.(*epoll)
		if !ok || f == self || name == "" {
			return syscall.EINVAL
		}
		key := itemKey{fd: fd, file: f}
		switch it := ep.interests[key]; {
		case op == EpollAdd && reaches(f.object, ep):
			return syscall.ELOOP
		case op == EpollAdd && it != nil:
			return syscall.EEXIST
		case op == EpollAdd:
			ep.modify(ep.add(key), event)
		case it == nil:
			return syscall.ENOENT
		case op == EpollModify:
			ep.modify(it, event)
		default:
			ep.remove(it)
		}
		return nil
	})
}

// EpollWait is epoll_wait(2).
func (k *Kernel) EpollWait(epfd, most int, timeout time.Duration) (events []EpollEvent, err error) {
	c := &Call{Name: "epoll_wait", FD: epfd, Size: most, Waits: true, Timeout: timeout}
	_, err = k.call(c, func() (int, error) {
		f, ep, err := lookup[*epoll](k, epfd, syscall.EINVAL)
		if err != nil {
			return 0, err
		} else if most <= 0 {
			return 0, syscall.EINVAL
		}
		err = k.await(c, func() bool {
			ep.collect(c.room(), func(it *item, ready Events) {
				events = append(events, EpollEvent{ready, it.data})
				c.Ready = append(c.Ready, Event{it.fd, ready})
			})
			return len(events) > 0
		}, f)
		return len(events), err
	})
	return events, err
}
