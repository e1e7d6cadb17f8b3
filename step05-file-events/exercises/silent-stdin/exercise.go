//go:build !solution

package events

import "eventloop/step05-file-events/poller"

var conditions = []poller.Mask{poller.Readable, poller.Writable}

type key int

// A table is the registered file events.
type table struct {
	poller    poller.Poller
	masks     map[int]poller.Mask
	callbacks map[key]func()
}

func newTable(p poller.Poller) *table {
	return &table{poller: p, masks: map[int]poller.Mask{}, callbacks: map[key]func(){}}
}

func keyOf(fd int, condition poller.Mask) key {
	if condition == poller.Writable {
		return key(-fd)
	}
	return key(fd)
}

// add has callback run when fd meets condition: Readable or Writable.
func (t *table) add(fd int, condition poller.Mask, callback func()) error {
	if err := t.watch(fd, t.masks[fd]|condition); err != nil {
		return err
	}
	t.callbacks[keyOf(fd, condition)] = callback
	return nil
}

// remove undoes add.
func (t *table) remove(fd int, condition poller.Mask) error {
	delete(t.callbacks, keyOf(fd, condition))
	return t.watch(fd, t.masks[fd]&^condition)
}

func (t *table) watch(fd int, mask poller.Mask) error {
	if mask == t.masks[fd] {
		return nil
	}
	if err := t.poller.Update(fd, t.masks[fd], mask); err != nil {
		return err
	}
	if t.masks[fd] = mask; mask == poller.None {
		delete(t.masks, fd)
	}
	return nil
}

// dispatch runs the callbacks for what a wait found.
func (t *table) dispatch(fired []poller.Fired) {
	for _, f := range fired {
		for _, condition := range conditions {
			if callback := t.callbacks[keyOf(f.FD, condition)]; callback != nil && f.Mask&condition != 0 {
				callback()
			}
		}
	}
}
