// Package dispatch is exercise dispatch. README.md has the task.
package dispatch

import "eventloop/step05-file-events/poller"

// An op is epoll_ctl's second argument.
type op string

const (
	opAdd op = "ADD"
	opMod op = "MOD"
	opDel op = "DEL"
)

// An event is what one descriptor waits for. The zero value waits for nothing.
type event struct{ onRead, onWrite func(fd int) }

func (e event) mask() (mask poller.Mask) {
	if e.onRead != nil {
		mask |= poller.Readable
	}
	if e.onWrite != nil {
		mask |= poller.Writable
	}
	return mask
}

type table struct {
	events map[int]event
	// control stands for epoll_ctl. Its mask is all that fd should now wait for.
	control func(op op, fd int, mask poller.Mask) error
}

func (t *table) add(fd int, mask poller.Mask, callback func(fd int)) error {
	e := t.events[fd]
	if mask&poller.Readable != 0 {
		e.onRead = callback
	}
	if mask&poller.Writable != 0 {
		e.onWrite = callback
	}
	return t.store(fd, e)
}

func (t *table) remove(fd int, mask poller.Mask) error { return t.add(fd, mask, nil) }
