//go:build !solution

package events

import (
	"time"

	"eventloop/step05-file-events/poller"
)

// A loop runs a callback for each readable descriptor.
type loop struct {
	poller    poller.Poller
	callbacks map[int]func()
}

func newLoop(p poller.Poller) *loop {
	return &loop{
		poller:    p,
		callbacks: map[int]func(){},
	}
}

// add has callback run whenever fd is readable.
func (l *loop) add(fd int, callback func()) error {
	if err := l.poller.Update(fd, poller.None, poller.Readable); err != nil {
		return err
	}
	l.callbacks[fd] = callback
	return nil
}

// remove undoes add. Call it before closing fd.
func (l *loop) remove(fd int) error {
	delete(l.callbacks, fd)
	return l.poller.Update(fd, poller.Readable, poller.None)
}

// turn waits once, and runs the callbacks. They may call add and remove.
func (l *loop) turn(timeout time.Duration) error {
	fired, err := l.poller.Wait(timeout)
	if err != nil {
		return err
	}
	for _, f := range fired {
		if callback := l.callbacks[f.FD]; callback != nil {
			callback()
		}
	}
	return nil
}
