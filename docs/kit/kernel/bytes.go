package kernel

import "syscall"

// Flags for Read and Write. The values are Linux's MSG_ flags.
const (
	OutOfBand = 0x1
	Peek      = 0x2
	DontWait  = 0x40
)

// A buffer is a queue of bytes that holds only so many.
type buffer struct {
	data []byte
	size int
}

func (b *buffer) empty() bool { return len(b.data) == 0 }
func (b *buffer) room() int   { return max(b.size-len(b.data), 0) }

// put adds as much of p as fits.
func (b *buffer) put(p []byte) int {
	n := min(len(p), b.room())
	b.data = append(b.data, p[:n]...)
	return n
}

// take moves bytes to p, or with Peek copies them.
func (b *buffer) take(p []byte, flags int) int {
	n := copy(p, b.data)
	if flags&Peek == 0 {
		b.drop(n)
	}
	return n
}

func (b *buffer) drop(n int) {
	if b.data = b.data[n:]; b.empty() {
		b.data = nil // an idle socket holds no memory
	}
}

// Read is read(2), or one of its relatives if that is the name given. It waits
// for the first byte, and no more.
func (k *Kernel) Read(name string, fd int, p []byte, flags int) (int, error) {
	c := &Call{Name: name, FD: fd, Size: len(p)}
	return k.call(c, func() (n int, err error) {
		f, err := k.fileFor(name, fd)
		if err != nil {
			return 0, err
		}
		err = k.block(c, f, flags, func() (err error) {
			n, err = f.read(p[:c.room()], flags)
			return err
		})
		c.Data = p[:n]
		return n, err
	})
}

// Write is write(2), or one of its relatives if that is the name given. If it
// may wait, it waits until the last byte has been taken.
func (k *Kernel) Write(name string, fd int, p []byte, flags int) (int, error) {
	c := &Call{Name: name, FD: fd, Size: len(p)}
	return k.call(c, func() (sent int, err error) {
		f, err := k.fileFor(name, fd)
		if err != nil {
			return 0, err
		}
		err = k.block(c, f, flags, func() error {
			for {
				n, err := f.write(p[sent:c.room()], flags)
				if sent += n; err != nil || sent == c.room() {
					return err
				}
			}
		})
		if c.Data = p[:sent]; sent > 0 {
			return sent, nil // a short write is a success
		}
		return 0, err
	})
}

func (k *Kernel) fileFor(call string, fd int) (*file, error) {
	if call == "recvfrom" || call == "sendto" {
		f, _, err := lookup[anySocket](k, fd, syscall.ENOTSOCK)
		return f, err
	}
	return k.file(fd)
}
