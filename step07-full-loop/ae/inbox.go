package ae

import (
	"errors"
	"fmt"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// An inbox carries functions from other goroutines to the loop.
//
// A ready descriptor wakes a sleeping loop, so the inbox has a pipe for a
// doorbell. The pipe holds one byte while the queue has anything in it, and
// none otherwise, so neither end ever blocks.
type inbox struct {
	bell, button int // the pipe's read and write ends

	mu     sync.Mutex
	queue  []func()
	sealed bool
}

func newInbox() (*inbox, error) {
	syscall.ForkLock.RLock() // so that no child process starts before CloseOnExec
	defer syscall.ForkLock.RUnlock()
	var ends [2]int
	if err := unix.Pipe(ends[:]); err != nil {
		return nil, fmt.Errorf("pipe: %w", err)
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return &inbox{bell: ends[0], button: ends[1]}, nil
}

func (in *inbox) post(f func()) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.sealed {
		return ErrClosed
	} else if f == nil {
		return errors.New("cannot post a nil function")
	}
	if len(in.queue) == 0 {
		if _, err := unix.Write(in.button, []byte{1}); err != nil {
			return fmt.Errorf("wake the loop: %w", err)
		}
	}
	in.queue = append(in.queue, f)
	return nil
}

// deliver runs what has been posted so far, and reports whether there was
// anything. What those functions post waits for the next turn.
func (in *inbox) deliver() bool {
	in.mu.Lock()
	waiting := len(in.queue)
	in.mu.Unlock()
	for range waiting {
		f := in.take() // one at a time, so that a panic leaves the rest queued
		f()
	}
	return waiting > 0
}

// take removes the first function from the queue.
func (in *inbox) take() func() {
	in.mu.Lock()
	defer in.mu.Unlock()
	f := in.queue[0]
	in.queue[0] = nil
	if in.queue = in.queue[1:]; len(in.queue) == 0 {
		_, _ = unix.Read(in.bell, []byte{0}) // the byte is there, so this cannot fail
	}
	return f
}

// seal refuses further posts.
func (in *inbox) seal() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.sealed = true
}

func (in *inbox) close() {
	unix.Close(in.bell)
	unix.Close(in.button)
}
