//go:build linux

package main

import (
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

func (s *sequence) epoll() {
	fd, err := unix.EpollCreate1(pick(s, 0, unix.EPOLL_CLOEXEC))
	s.made("epoll", err, fd)
}

func (s *sequence) interest() uint32 {
	return pick[uint32](s, unix.EPOLLIN, unix.EPOLLIN, unix.EPOLLOUT, unix.EPOLLIN|unix.EPOLLOUT, 0) |
		pick[uint32](s, 0, 0, unix.EPOLLRDHUP)
}

// watchable is some, but gives an epoll instance only in a loose sequence.
func (s *sequence) watchable(kinds ...string) int {
	if s.loose && s.IntN(4) == 0 {
		return s.some("epoll")
	}
	fd := s.some(kinds...)
	if s.kinds[fd] == "epoll" && !s.loose {
		return limit // never open
	}
	return fd
}

func (s *sequence) control() {
	op := pick(s, unix.EPOLL_CTL_ADD, unix.EPOLL_CTL_ADD, unix.EPOLL_CTL_ADD, unix.EPOLL_CTL_MOD, unix.EPOLL_CTL_MOD, unix.EPOLL_CTL_DEL)
	mode := pick[uint32](s, 0, 0, unix.EPOLLET, unix.EPOLLET, unix.EPOLLONESHOT, unix.EPOLLET|unix.EPOLLONESHOT)
	s.controlFD(s.some("epoll"), op, s.watchable(append(streams, "listener")...), s.interest()|mode)
}

func (s *sequence) controlFD(epfd, op, fd int, events uint32) {
	if s.loose && (s.kinds[fd] == "tcp" || s.kinds[fd] == "epoll") {
		events &^= unix.EPOLLET
	}
	err := unix.EpollCtl(epfd, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd), Pad: s.Int32N(100)})
	s.note(err, "epoll_ctl %d op %d on %d %#x", epfd, op, fd, events)
}

func (s *sequence) wait() {
	epfd, most := s.some("epoll"), pick(s, 1, 2, 16, 16, 16, 16, 0)
	if most > 0 || s.kinds[epfd] != "" { // with two mistakes at once, the error depends on the version of Linux
		s.waitFD(epfd, most)
	}
}

func (s *sequence) waitFD(epfd, most int) {
	if s.loose && most > 0 {
		most = steps
	}
	events := make([]unix.EpollEvent, most)
	n, err := unix.EpollWait(epfd, events, 0)
	var texts []string
	for _, event := range events[:max(n, 0)] {
		texts = append(texts, fmt.Sprintf("%d/%d:%#x", event.Fd, event.Pad, event.Events))
	}
	if s.loose {
		slices.Sort(texts)
	}
	s.note(err, "epoll_wait %d %d = %d %v", epfd, most, n, texts)
}

// Poll and select, unlike epoll_wait, can be interrupted even when they do not sleep.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != unix.EINTR { //nolint:errorlint // unix never wraps an error
			return n, err
		}
	}
}

func (s *sequence) poll() {
	fds := []unix.PollFd{{Fd: -1, Events: unix.POLLIN}}
	for range 4 {
		fds = append(fds, unix.PollFd{Fd: int32(s.watchable()), Events: int16(s.interest())})
	}
	n, err := uninterrupted(func() (int, error) { return unix.Poll(fds, 0) })
	s.note(err, "poll %v = %d", fds, n)
}

func (s *sequence) selectSome() {
	var asked, sets [3]unix.FdSet
	for range 5 {
		asked[s.IntN(3)].Set(s.watchable(streams...))
	}
	below := pick(s, limit, limit, limit-5)
	n, err := uninterrupted(func() (int, error) {
		sets = asked
		return unix.Select(below, &sets[0], &sets[1], &sets[2], &unix.Timeval{})
	})
	s.note(err, "select %d %x %x %x = %d %x %x %x", below,
		asked[0].Bits[0], asked[1].Bits[0], asked[2].Bits[0], n, sets[0].Bits[0], sets[1].Bits[0], sets[2].Bits[0])
}
