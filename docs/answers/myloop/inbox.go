package main

import (
	"fmt"
	"sync"

	"golang.org/x/sys/unix"
)

// An inbox is how other goroutines reach the loop. Its pipe holds one byte
// while the queue has something in it, and none otherwise, so it never blocks.
type inbox struct {
	mu                sync.Mutex
	queue             []func()
	readEnd, writeEnd int
}

func (l *loop) openInbox() error {
	var ends [2]int
	if err := unix.Pipe(ends[:]); err != nil {
		return fmt.Errorf("pipe: %w", err)
	}
	l.inbox.readEnd, l.inbox.writeEnd = ends[0], ends[1]
	return l.watch(l.inbox.readEnd, l.inbox.deliver, nil)
}

// post has the loop call f. It is the only method that another goroutine may use.
func (l *loop) post(f func()) {
	in := &l.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.queue) == 0 {
		_, _ = unix.Write(in.writeEnd, []byte{1}) // an empty pipe has room
	}
	in.queue = append(in.queue, f)
}

func (in *inbox) deliver() {
	in.mu.Lock()
	batch := in.queue
	in.queue = nil
	_, _ = unix.Read(in.readEnd, []byte{0}) // the byte that woke us is there
	in.mu.Unlock()
	for _, f := range batch {
		f()
	}
}
