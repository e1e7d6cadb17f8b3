package main

import (
	"sync"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
	"eventloop/step07-full-loop/ae"
)

// A listener has a lock only because, with -shared, several loops accept from it.
type listener struct {
	sync.Mutex
	*sock.Listener
}

// A worker is one loop and its clients. No other loop ever touches them.
type worker struct {
	ln       *listener
	loop     *ae.Loop
	accepted int
	buf      [echo.BufferSize]byte
}

func newWorker(ln *listener) (*worker, error) {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return nil, err
	}
	loop, err := ae.New("")
	if err != nil {
		return nil, err
	}
	w := &worker{ln: ln, loop: loop}
	return w, loop.AddFileEvent(ln.FD, ae.Readable, w.accept)
}

func (w *worker) accept(int) {
	w.ln.Lock()
	defer w.ln.Unlock()
	for _, fd := range w.ln.AcceptPending() {
		w.accepted++
		w.watch(&echo.Conn{FD: fd}, ae.Readable)
	}
}

// watch has c wait for mask, until it wants something else.
func (w *worker) watch(c *echo.Conn, mask ae.Mask) {
	err := w.loop.AddFileEvent(c.FD, mask, func(int) {
		if c.Step(w.buf[:]) == echo.Done {
			w.loop.RemoveFileEvent(c.FD, mask)
			unix.Close(c.FD)
		} else if c.WantsWrite() != (mask == ae.Writable) {
			w.loop.RemoveFileEvent(c.FD, mask)
			w.watch(c, (ae.Readable|ae.Writable)&^mask)
		}
	})
	if err != nil {
		unix.Close(c.FD)
	}
}
