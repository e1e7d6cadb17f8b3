// Package fileevent keeps a map from descriptors to callbacks, and calls the
// ones whose descriptors are ready. Chapter 5 explains it.
package fileevent

import (
	"errors"
	"fmt"
	"time"

	"eventloop/step05-file-events/poller"
)

// A Callback handles a ready descriptor. It may add or remove any event.
type Callback func(fd int)

// event is what one descriptor waits for. At least one callback is set.
type event struct {
	onRead, onWrite Callback
	born            uint64 // Table.waits when the descriptor joined the map
}

func (e event) mask() (mask poller.Mask) {
	if e.onRead != nil {
		mask |= poller.Readable
	}
	if e.onWrite != nil {
		mask |= poller.Writable
	}
	return mask
}

// with returns e with the callbacks named by mask replaced.
func (e event) with(mask poller.Mask, callback Callback) event {
	if mask&poller.Readable != 0 {
		e.onRead = callback
	}
	if mask&poller.Writable != 0 {
		e.onWrite = callback
	}
	return e
}

// A Table is the registered file events. It keeps its poller in step with them.
type Table struct {
	events map[int]event
	poller poller.Poller
	waits  uint64 // calls to Wait so far
}

// New returns an empty table over p, which stays the caller's to close.
func New(p poller.Poller) *Table {
	return &Table{events: map[int]event{}, poller: p}
}

// Add has callback run whenever fd is ready for what mask names, in place of
// any earlier callback for the same condition. On error nothing changes.
func (t *Table) Add(fd int, mask poller.Mask, callback Callback) error {
	if callback == nil || mask&(poller.Readable|poller.Writable) == 0 {
		return errors.New("a file event needs a mask and a callback")
	}
	old, known := t.events[fd]
	e := old.with(mask, callback)
	err := t.poller.Update(fd, old.mask(), e.mask())
	if known && errors.Is(err, poller.ErrReplaced) { // old belongs to the number's last owner
		t.Remove(fd, old.mask())
		return t.Add(fd, mask, callback)
	} else if err != nil {
		return fmt.Errorf("watch descriptor %d: %w", fd, err)
	}
	if !known {
		e.born = t.waits
	}
	t.events[fd] = e
	return nil
}

// Remove stops watching fd for what mask names. Call it before closing fd.
func (t *Table) Remove(fd int, mask poller.Mask) {
	old := t.events[fd]
	e := old.with(mask, nil)
	if e.mask() == old.mask() {
		return
	}
	// This fails only if fd is closed already, and we must forget it anyway.
	_ = t.poller.Update(fd, old.mask(), e.mask())
	if e.mask() == poller.None {
		delete(t.events, fd)
	} else {
		t.events[fd] = e
	}
}

// Mask returns what fd is watched for.
func (t *Table) Mask(fd int) poller.Mask { return t.events[fd].mask() }

// Len returns how many descriptors are watched.
func (t *Table) Len() int { return len(t.events) }

// Wait is [poller.Poller.Wait]. Give its result to Dispatch.
func (t *Table) Wait(timeout time.Duration) ([]poller.Fired, error) {
	t.waits++
	return t.poller.Wait(timeout)
}

// Dispatch runs the callbacks for what the last Wait found, read before
// write, and returns how many it ran.
func (t *Table) Dispatch(fired []poller.Fired) (ran int) {
	for _, f := range fired {
		// Look up twice: the read callback may remove the write callback.
		if f.Mask&poller.Readable != 0 {
			ran += run(t.current(f.FD).onRead, f.FD)
		}
		if f.Mask&poller.Writable != 0 {
			ran += run(t.current(f.FD).onWrite, f.FD)
		}
	}
	return ran
}

// current ignores a descriptor that joined the map after the last Wait. What
// that Wait found was about an earlier owner of the same number.
func (t *Table) current(fd int) event {
	if e := t.events[fd]; e.born < t.waits {
		return e
	}
	return event{}
}

func run(callback Callback, fd int) int {
	if callback == nil {
		return 0
	}
	callback(fd)
	return 1
}
