package kernel

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"syscall"
)

// A plainFile is a disk file, /dev/null or the terminal. It is always ready,
// so there is nothing to wait for.
type plainFile struct {
	waitQueue
	kind    Kind
	content io.ReadWriteCloser
}

// A sink is at end of file for readers, and passes on what is written.
type sink struct{ io.Writer }

func (sink) Read([]byte) (int, error) { return 0, io.EOF }
func (sink) Close() error             { return nil }

func newTerminal(screen io.Writer) *plainFile {
	return &plainFile{kind: KindTerminal, content: sink{cmp.Or(screen, io.Discard)}}
}

// Open is open(2).
func (k *Kernel) Open(path string, flags int, mode uint32) (int, error) {
	return k.call(&Call{Name: "open", FD: -1, Op: path}, func() (int, error) {
		_, err := k.free(0)
		switch {
		case err != nil:
			return 0, err
		case path == "/dev/null":
			return k.install(&plainFile{kind: KindNull, content: sink{io.Discard}}, flags)
		case k.config.Open == nil:
			return 0, syscall.ENOENT
		}
		content, err := k.config.Open(path, flags, mode)
		if err != nil {
			return 0, Errno(err)
		}
		return k.install(&plainFile{kind: KindFile, content: content}, flags)
	})
}

func (f *plainFile) ready() Events { return when(f.kind != KindTerminal, In) | Out }
func (f *plainFile) close()        { f.content.Close() }

func (f *plainFile) read(p []byte, _ int) (int, error) {
	n, err := f.content.Read(p)
	return n, Errno(err)
}

func (f *plainFile) write(p []byte, _ int) (int, error) {
	n, err := f.content.Write(p)
	return n, Errno(err)
}

// Errno turns an error from the world outside into one that a call may return.
func Errno(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	} else if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	return syscall.EIO
}

// A counter is an eventfd: write adds to it, and read takes it all.
type counter struct {
	waitQueue
	count     uint64
	semaphore bool // read takes only one
}

const maxCount = math.MaxUint64 - 1

// Eventfd is eventfd(2).
func (k *Kernel) Eventfd(count uint64, semaphore bool, flags int) (int, error) {
	return k.create("eventfd", &counter{count: count, semaphore: semaphore}, flags)
}

func (c *counter) ready() Events { return when(c.count > 0, In) | when(c.count < maxCount, Out) }
func (c *counter) close()        {}

func (c *counter) read(p []byte, _ int) (int, error) {
	taken := c.count
	if len(p) < 8 {
		return 0, syscall.EINVAL
	} else if taken == 0 {
		return 0, syscall.EAGAIN
	} else if c.semaphore {
		taken = 1
	}
	binary.NativeEndian.PutUint64(p, taken)
	c.count -= taken
	c.wake(Out)
	return 8, nil
}

func (c *counter) write(p []byte, _ int) (int, error) {
	if len(p) != 8 || binary.NativeEndian.Uint64(p) > maxCount {
		return 0, syscall.EINVAL
	}
	added := binary.NativeEndian.Uint64(p)
	if added > maxCount-c.count {
		return 0, syscall.EAGAIN
	}
	c.count += added
	c.wake(In)
	return 8, nil
}
