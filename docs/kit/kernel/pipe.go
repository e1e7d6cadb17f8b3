package kernel

import "syscall"

const (
	pipeSize = 64 << 10
	pipeAtom = 4096 // a write of at most this much is never split
)

// A pipe is one buffer with two ends.
type pipe struct {
	buffer
	reader pipeReader
	writer pipeWriter
}

type pipeEnd struct {
	waitQueue
	*pipe
	closed bool
}

type (
	pipeReader struct{ pipeEnd }
	pipeWriter struct{ pipeEnd }
)

func newPipe() (*pipeReader, *pipeWriter) {
	p := &pipe{buffer: buffer{size: pipeSize}}
	p.reader.pipe, p.writer.pipe = p, p
	return &p.reader, &p.writer
}

// Pipe is pipe2(2). The end for reading comes first.
func (k *Kernel) Pipe(flags int) ([2]int, error) {
	reader, writer := newPipe()
	return k.createPair("pipe", reader, writer, flags)
}

func (r *pipeReader) ready() Events { return when(!r.empty(), In) | when(r.writer.closed, HungUp) }

func (w *pipeWriter) ready() Events {
	return when(w.room() >= pipeAtom, Out) | when(w.reader.closed, Failed)
}

func (r *pipeReader) read(p []byte, _ int) (int, error) {
	if r.empty() && !r.writer.closed && len(p) > 0 {
		return 0, syscall.EAGAIN
	}
	wasFull := r.room() < pipeAtom
	n := r.take(p, 0)
	if wasFull {
		r.writer.wake(Out)
	}
	return n, nil
}

func (w *pipeWriter) write(p []byte, _ int) (int, error) {
	switch {
	case len(p) == 0:
		return 0, nil
	case w.reader.closed:
		return 0, syscall.EPIPE
	case w.room() < min(len(p), pipeAtom):
		return 0, syscall.EAGAIN
	}
	n := w.put(p)
	w.reader.wake(In)
	return n, nil
}

func (*pipeReader) write([]byte, int) (int, error) { return 0, syscall.EBADF }
func (*pipeWriter) read([]byte, int) (int, error)  { return 0, syscall.EBADF }

func (e *pipeEnd) close() {
	e.closed = true
	e.reader.wake(anything)
	e.writer.wake(anything)
}
