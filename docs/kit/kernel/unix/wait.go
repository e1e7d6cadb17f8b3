//nolint:revive // the names are those of x/sys, which documents them
package unix

import (
	"math"
	"time"

	"eventloop/docs/kit/kernel"
)

// Constants for select, poll and epoll.
const (
	FD_SETSIZE, NFDBITS = 1024, 64

	POLLIN, POLLPRI, POLLOUT              = 0x1, 0x2, 0x4
	POLLERR, POLLHUP, POLLNVAL, POLLRDHUP = 0x8, 0x10, 0x20, 0x2000

	EPOLLIN, EPOLLPRI, EPOLLOUT    = POLLIN, POLLPRI, POLLOUT
	EPOLLERR, EPOLLHUP, EPOLLRDHUP = POLLERR, POLLHUP, POLLRDHUP
	EPOLLONESHOT, EPOLLET          = 1 << 30, 1 << 31

	EPOLL_CTL_ADD, EPOLL_CTL_DEL, EPOLL_CTL_MOD = kernel.EpollAdd, kernel.EpollDelete, kernel.EpollModify
	EPOLL_CLOEXEC                               = O_CLOEXEC
)

type (
	Timeval  struct{ Sec, Usec int64 }
	Timespec struct{ Sec, Nsec int64 }
)

func NsecToTimespec(nsec int64) Timespec { return Timespec{nsec / 1e9, nsec % 1e9} }
func TimespecToNsec(t Timespec) int64    { return t.Nano() }
func TimevalToNsec(t Timeval) int64      { return t.Nano() }
func (t *Timespec) Nano() int64          { return t.Sec*1e9 + t.Nsec }
func (t *Timeval) Nano() int64           { return t.Sec*1e9 + t.Usec*1e3 }

func NsecToTimeval(nsec int64) Timeval {
	nsec += 999 // round up
	return Timeval{nsec / 1e9, nsec % 1e9 / 1e3}
}

// duration is negative for nil, which means no timeout.
func (t *Timespec) duration() (time.Duration, error) {
	switch {
	case t == nil:
		return -1, nil
	case t.Sec < 0 || t.Nsec < 0 || t.Nsec >= 1e9:
		return 0, EINVAL
	case t.Sec >= math.MaxInt64/int64(time.Second):
		return math.MaxInt64, nil
	}
	return time.Duration(t.Nano()), nil
}

// milliseconds keeps only 32 bits, as the real calls do.
func milliseconds(timeout int) time.Duration { return time.Duration(int32(timeout)) * time.Millisecond }

// An FdSet panics past FD_SETSIZE, as the real one does.
type FdSet struct{ Bits [FD_SETSIZE / NFDBITS]int64 }

func (s *FdSet) Set(fd int)        { s.Bits[fd/NFDBITS] |= 1 << (uint(fd) % NFDBITS) }
func (s *FdSet) Clear(fd int)      { s.Bits[fd/NFDBITS] &^= 1 << (uint(fd) % NFDBITS) }
func (s *FdSet) IsSet(fd int) bool { return s.Bits[fd/NFDBITS]&(1<<(uint(fd)%NFDBITS)) != 0 }
func (s *FdSet) Zero()             { *s = FdSet{} }

// Select writes over its sets and, as on Linux, its timeout.
func Select(limit int, reads, writes, urgent *FdSet, timeout *Timeval) (int, error) {
	var exact *Timespec
	if timeout != nil {
		exact = &Timespec{timeout.Sec + timeout.Usec/1e6, timeout.Usec % 1e6 * 1e3}
	}
	wait, err := exact.duration()
	if err != nil || limit < 0 {
		return -1, EINVAL
	}
	sets := [...]*FdSet{reads, urgent, writes} // in the order of their bits in Events
	var watch []kernel.Event
	for fd := range min(limit, FD_SETSIZE) {
		var events kernel.Events
		for bit, set := range sets {
			if set != nil && set.IsSet(fd) {
				events |= 1 << bit
			}
		}
		if events != 0 {
			watch = append(watch, kernel.Event{FD: fd, Events: events})
		}
	}
	call := Current().Select(watch, wait)
	if timeout != nil {
		*timeout = NsecToTimeval(int64(max(wait-call.Slept, 0)))
	}
	for bit, set := range sets {
		if set == nil || call.Err != nil {
			continue
		}
		clear(set.Bits[:(min(limit, FD_SETSIZE)+NFDBITS-1)/NFDBITS])
		for _, event := range call.Ready {
			if event.Events&(1<<bit) != 0 {
				set.Set(event.FD)
			}
		}
	}
	return call.Result, call.Err
}

type PollFd struct {
	Fd              int32
	Events, Revents int16
}

func Poll(fds []PollFd, timeout int) (int, error) {
	watch := make([]kernel.Event, len(fds))
	for i, each := range fds {
		watch[i] = kernel.Event{FD: int(each.Fd), Events: kernel.Events(uint16(each.Events))}
	}
	results, n, err := Current().Poll(watch, time.Duration(timeout)*time.Millisecond)
	for i, events := range results {
		fds[i].Revents = int16(events)
	}
	return n, err
}

type EpollEvent struct {
	Events  uint32
	Fd, Pad int32
}

func EpollCreate(size int) (int, error) {
	if size <= 0 {
		return -1, EINVAL
	}
	return EpollCreate1(0)
}

func EpollCreate1(flags int) (int, error) {
	if flags&^EPOLL_CLOEXEC != 0 {
		return -1, EINVAL
	}
	return Current().EpollCreate(flags)
}

func EpollCtl(epfd, op, fd int, event *EpollEvent) error {
	if event == nil && op != EPOLL_CTL_DEL {
		return EFAULT
	} else if event == nil {
		event = &EpollEvent{}
	}
	data := uint64(uint32(event.Fd)) | uint64(event.Pad)<<32
	return Current().EpollCtl(epfd, op, fd, kernel.EpollEvent{Events: kernel.Events(event.Events), Data: data})
}

func EpollWait(epfd int, events []EpollEvent, timeout int) (int, error) {
	ready, err := Current().EpollWait(epfd, len(events), milliseconds(timeout))
	if err != nil {
		return -1, err
	}
	for i, each := range ready {
		events[i] = EpollEvent{uint32(each.Events), int32(each.Data), int32(each.Data >> 32)}
	}
	return len(ready), nil
}
