//go:build !solution

package dispatch

import "eventloop/step05-file-events/poller"

// store makes e the entry for fd, in the kernel and in the map.
func (t *table) store(fd int, e event) error {
	// TODO: compare t.events[fd].mask() with e.mask(), and call t.control.
	t.events[fd] = e
	return nil
}

// dispatch runs the callbacks for what a wait found.
func (t *table) dispatch(fired []poller.Fired) {
	// TODO: each element has an FD, and a Mask of what that is ready for.
}
