package kernel

import (
	"slices"
	"strconv"
	"syscall"
)

// Flags for the calls that make a descriptor. The values are those of Linux.
const (
	NonBlocking = 0x800
	CloseOnExec = 0x80000
)

// An object is a socket, one end of a pipe, an epoll instance or the like.
// None of its methods blocks: read and write say EAGAIN instead.
type object interface {
	ready() Events // what is true of it now
	queue() *waitQueue
	read(p []byte, flags int) (int, error)
	write(p []byte, flags int) (int, error)
	close()
	describe(*Descriptor)
}

// noBytes is for the objects that cannot be read or written.
type noBytes struct{}

func (noBytes) read([]byte, int) (int, error)  { return 0, syscall.EINVAL }
func (noBytes) write([]byte, int) (int, error) { return 0, syscall.EINVAL }

// A file is an open object. After dup, two descriptors share one.
type file struct {
	object
	inode       int
	users       int // descriptors, and calls that are asleep on it
	nonblocking bool
}

// A descriptor is a row of the table. A free row has no file.
type descriptor struct {
	file        *file
	closeOnExec bool
}

func (k *Kernel) newFile(o object, flags int) *file {
	k.inodes++
	return &file{object: o, inode: k.inodes, users: 1, nonblocking: flags&NonBlocking != 0}
}

// release gives up one use of f, that of descriptor fd. The last one closes it.
func (f *file) release(fd int) {
	f.users--
	for _, w := range slices.Clone(f.queue().waiters) { // they may leave the queue
		if w.closed != nil {
			w.closed(fd, f.users == 0)
		}
	}
	if f.users == 0 {
		f.close()
	}
}

func (k *Kernel) file(fd int) (*file, error) {
	if fd < 0 || fd >= len(k.table) || k.table[fd].file == nil {
		return nil, syscall.EBADF
	}
	return k.table[fd].file, nil
}

// lookup returns fd's file, whose object must be a T, or else the error is wrongKind.
func lookup[T object](k *Kernel, fd int, wrongKind error) (f *file, o T, err error) {
	if f, err = k.file(fd); err != nil {
		return nil, o, err
	}
	o, ok := f.object.(T)
	if !ok {
		return nil, o, wrongKind
	}
	return f, o, nil
}

// free returns the lowest free number, starting at fd. Taking the lowest is
// why a closed descriptor's number comes back so soon.
func (k *Kernel) free(fd int) (int, error) {
	for fd < len(k.table) && k.table[fd].file != nil {
		fd++
	}
	if fd >= k.limit {
		return 0, syscall.EMFILE
	}
	return fd, nil
}

func (k *Kernel) place(fd int, f *file, flags int) {
	for len(k.table) <= fd {
		k.table = append(k.table, descriptor{})
	}
	k.table[fd] = descriptor{f, flags&CloseOnExec != 0}
}

// install gives o a descriptor.
func (k *Kernel) install(o object, flags int) (int, error) {
	fd, err := k.free(0)
	if err == nil {
		k.place(fd, k.newFile(o, flags), flags)
	}
	return fd, err
}

// create is a whole call that makes one descriptor.
func (k *Kernel) create(name string, o object, flags int) (int, error) {
	return k.call(&Call{Name: name, FD: -1}, func() (int, error) { return k.install(o, flags) })
}

// createPair is a whole call that makes two, or none.
func (k *Kernel) createPair(name string, a, b object, flags int) (fds [2]int, err error) {
	c := &Call{Name: name, FD: -1}
	_, err = k.call(c, func() (_ int, err error) {
		if fds[0], err = k.free(0); err != nil {
			return 0, err
		}
		if fds[1], err = k.free(fds[0] + 1); err != nil {
			return 0, err
		}
		k.place(fds[0], k.newFile(a, flags), flags)
		k.place(fds[1], k.newFile(b, flags), flags)
		c.Op = "[" + strconv.Itoa(fds[0]) + " " + strconv.Itoa(fds[1]) + "]"
		return 0, nil
	})
	return fds, err
}

// Close is close(2).
func (k *Kernel) Close(fd int) error {
	return k.on(&Call{Name: "close", FD: fd}, func(f *file) error {
		k.table[fd] = descriptor{}
		f.release(fd)
		return nil
	})
}

// Dup is dup(2), for the lowest free number that is at least lowest.
func (k *Kernel) Dup(fd, lowest, flags int) (int, error) {
	return k.call(&Call{Name: "dup", FD: fd}, func() (int, error) {
		f, err := k.file(fd)
		if err != nil {
			return 0, err
		}
		to, err := k.free(max(lowest, 0))
		if err == nil {
			f.users++
			k.place(to, f, flags)
		}
		return to, err
	})
}

// Dup2 is dup2(2).
func (k *Kernel) Dup2(fd, to, flags int) error {
	return k.on(&Call{Name: "dup2", FD: fd, Op: strconv.Itoa(to)}, func(f *file) error {
		if to < 0 || to >= k.limit {
			return syscall.EBADF
		} else if to == fd {
			return nil
		}
		if old, err := k.file(to); err == nil {
			old.release(to)
		}
		f.users++
		k.place(to, f, flags)
		return nil
	})
}

// Flags is fcntl(2), to learn which of NonBlocking and CloseOnExec are set.
func (k *Kernel) Flags(fd int) (flags int, err error) {
	err = k.on(&Call{Name: "fcntl", FD: fd, Op: "get flags"}, func(f *file) error {
		if f.nonblocking {
			flags |= NonBlocking
		}
		if k.table[fd].closeOnExec {
			flags |= CloseOnExec
		}
		return nil
	})
	return flags, err
}

// SetNonBlocking is fcntl(2). The flag belongs to the file, so dup shares it.
func (k *Kernel) SetNonBlocking(fd int, on bool) error {
	return k.on(&Call{Name: "fcntl", FD: fd, Op: "O_NONBLOCK=" + strconv.FormatBool(on)}, func(f *file) error {
		f.nonblocking = on
		return nil
	})
}

// SetCloseOnExec is fcntl(2). The flag is only remembered, as there is no exec.
func (k *Kernel) SetCloseOnExec(fd int, on bool) error {
	return k.on(&Call{Name: "fcntl", FD: fd, Op: "FD_CLOEXEC=" + strconv.FormatBool(on)}, func(*file) error {
		k.table[fd].closeOnExec = on
		return nil
	})
}

// Stat is fstat(2): what kind of file fd is, and a number that is that file's alone.
func (k *Kernel) Stat(fd int) (kind Kind, inode int, err error) {
	err = k.on(&Call{Name: "fstat", FD: fd}, func(f *file) error {
		var d Descriptor
		f.describe(&d)
		kind, inode = d.Kind, f.inode
		return nil
	})
	return kind, inode, err
}
