package poller

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// selector keeps the interest sets itself, because the kernel will not.
type selector struct {
	reads, writes unix.FdSet
	limit         int                     // one more than the highest descriptor in either set
	inodes        [unix.FD_SETSIZE]uint64 // which file each number stood for when it was added
	fired         [unix.FD_SETSIZE]Fired
}

func newSelect() (Poller, error) { return &selector{}, nil }

func (p *selector) Update(fd int, from, to Mask) error {
	if fd >= unix.FD_SETSIZE {
		return fmt.Errorf("select stops at descriptor %d", unix.FD_SETSIZE-1)
	}
	if from&to == from { // it takes nothing away
		var file unix.Stat_t
		if err := unix.Fstat(fd, &file); err != nil {
			return err // refuse a bad descriptor now, or it would fail every Wait
		} else if from != None && file.Ino != p.inodes[fd] {
			return ErrReplaced
		}
		p.inodes[fd] = file.Ino
	}
	p.reads.Clear(fd)
	p.writes.Clear(fd)
	if to&Readable != 0 {
		p.reads.Set(fd)
	}
	if to&Writable != 0 {
		p.writes.Set(fd)
	}
	p.limit = max(p.limit, fd+1)
	for p.limit > 0 && maskOf(p.limit-1, &p.reads, &p.writes) == None {
		p.limit--
	}
	return nil
}

func (p *selector) Wait(timeout time.Duration) ([]Fired, error) {
	var tv *unix.Timeval
	if timeout >= 0 {
		rounded := unix.NsecToTimeval(int64(min(timeout, maxWait))) // up, to a microsecond
		tv = &rounded
	}
	reads, writes := p.reads, p.writes // copies, for select to write over
	_, err := unix.Select(p.limit, &reads, &writes, nil, tv)
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("select: %w", p.blame(err))
	}
	fired := p.fired[:0]
	for fd := range p.limit {
		if mask := maskOf(fd, &reads, &writes); mask != None {
			fired = append(fired, Fired{fd, mask})
		}
	}
	return fired, nil
}

// blame finds the bad descriptor, since select says only that there is one.
func (p *selector) blame(err error) error {
	for fd := range p.limit {
		if maskOf(fd, &p.reads, &p.writes) != None && errors.Is(unix.Fstat(fd, &unix.Stat_t{}), unix.EBADF) {
			return fmt.Errorf("descriptor %d was closed without being removed: %w", fd, err)
		}
	}
	return err
}

func maskOf(fd int, reads, writes *unix.FdSet) (mask Mask) {
	if reads.IsSet(fd) {
		mask |= Readable
	}
	if writes.IsSet(fd) {
		mask |= Writable
	}
	return mask
}

func (p *selector) Name() string { return "select" }
func (p *selector) Close() error { return nil }
