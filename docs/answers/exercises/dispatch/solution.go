//go:build !solution

package dispatch

import "eventloop/step05-file-events/poller"

// store makes e the entry for fd, in the kernel and in the map.
func (t *table) store(fd int, e event) error {
	from, to := t.events[fd].mask(), e.mask()
	if from != to {
		change := opMod
		if from == poller.None {
			change = opAdd
		} else if to == poller.None {
			change = opDel
		}
		if err := t.control(change, fd, to); err != nil {
			return err
		}
	}
	if to == poller.None {
		delete(t.events, fd)
	} else {
		t.events[fd] = e
	}
	return nil
}

// dispatch runs the callbacks for what a wait found.
func (t *table) dispatch(fired []poller.Fired) {
	for _, f := range fired {
		if e := t.events[f.FD]; f.Mask&poller.Readable != 0 && e.onRead != nil {
			e.onRead(f.FD)
		}
		if e := t.events[f.FD]; f.Mask&poller.Writable != 0 && e.onWrite != nil {
			e.onWrite(f.FD)
		}
	}
}
