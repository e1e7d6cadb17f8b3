//go:build solution

package main

import (
	"errors"
	"sync"

	"golang.org/x/sys/unix"

	"eventloop/step05-file-events/fileevent"
	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

// A loop lasts as long as its process. Any goroutine may call post and stop.
type loop struct {
	files    *fileevent.Table
	timers   *timeevent.List
	pipe     [2]int
	stopping stopFlag

	mu     sync.Mutex
	posted []func()
}

func newLoop(p poller.Poller) (*loop, error) {
	l := &loop{files: fileevent.New(p), timers: timeevent.New()}
	if err := unix.Pipe(l.pipe[:]); err != nil {
		return nil, err
	}
	return l, errors.Join(
		unix.SetNonblock(l.pipe[0], true),
		unix.SetNonblock(l.pipe[1], true),
		l.files.Add(l.pipe[0], poller.Readable, l.deliver),
	)
}

func (l *loop) run() error {
	for !l.stopping.Load() {
		fired, err := l.files.Wait(l.timers.Timeout(timeevent.Now()))
		if err != nil {
			return err
		}
		l.files.Dispatch(fired)
		l.timers.Process(timeevent.Now())
	}
	return nil
}

// stop makes run return.
func (l *loop) stop() {
	l.stopping.Store(true)
	l.post(func() {}) // to end the poll
}

// post has the loop call f.
func (l *loop) post(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.posted = append(l.posted, f); len(l.posted) == 1 {
		_, _ = unix.Write(l.pipe[1], []byte{1}) // the pipe is empty, so there is room
	}
}

func (l *loop) deliver(fd int) {
	l.mu.Lock()
	_, _ = unix.Read(fd, []byte{0}) // it is readable, so there is a byte
	batch := l.posted
	l.posted = nil
	l.mu.Unlock()
	for _, f := range batch {
		f()
	}
}
