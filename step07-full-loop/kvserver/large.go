// This file is optional reading: how a large argument arrives without a pause.

package kvserver

import (
	"runtime"

	"eventloop/step07-full-loop/ae"
)

// hugeArgument is the most memory that the loop allocates for an argument itself.
const hugeArgument = 2 << 20

// bufferFor is the shared buffer, except in the middle of a large argument, which
// is read straight into the place where it will stay.
func (s *server) bufferFor(c *client) []byte {
	if room := c.progress.Room(); len(room) >= readSize && c.in.Len() == 0 {
		return room[:min(len(room), 4*readSize)]
	}
	return s.readBuf
}

// growElsewhere makes room for a huge argument. Go fills new memory with zeros,
// which takes too long for the loop, so a goroutine does it while c waits.
func (s *server) growElsewhere(c *client) {
	c.growing = true
	s.loop.RemoveFileEvent(c.fd, ae.Readable)
	progress := c.progress
	go func() {
		collectBefore(progress.Need())
		progress.Grow()
		_ = s.loop.Post(func() { // if the loop has closed, so has c
			if c.phase == closed {
				return
			}
			c.progress, c.growing = progress, false
			s.attend(c)
			if !c.sawEOF && s.loop.AddFileEvent(c.fd, ae.Readable, s.readCallback) != nil {
				s.dismiss(c)
			}
		})
	}()
}

// collectBefore frees garbage if size bytes would be a large part of the heap. Go
// would allocate first and collect afterwards, and so hold both at once.
func collectBefore(size int) {
	if uint64(size) > max(smallHeap, metric("/gc/heap/live:bytes")/5) {
		runtime.GC()
	}
}
