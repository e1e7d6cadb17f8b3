//go:build linux

package main

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

var streams = []string{"tcp", "tcp", "tcp", "pair", "pipe", "eventfd"}

func (s *sequence) pipe() {
	fds := make([]int, 2)
	err := unix.Pipe2(fds, unix.O_NONBLOCK)
	s.made("pipe", err, fds...)
}

func (s *sequence) pair() {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0)
	s.made("pair", err, fds[:]...)
}

func (s *sequence) other() {
	if s.IntN(3) == 0 {
		fd, err := unix.Open("/dev/null", unix.O_RDWR, 0)
		s.made("null", err, fd)
		return
	}
	fd, err := unix.Eventfd(s.UintN(2), unix.EFD_NONBLOCK|pick(s, 0, unix.EFD_SEMAPHORE))
	s.made("eventfd", err, fd)
}

func (s *sequence) socket(kind string, flags int) (int, bool) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|flags, 0)
	return fd, s.made(kind, err, fd) && s.note(unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1), "nodelay")
}

// listener binds, and usually listens. Connecting to one that does not is refused.
func (s *sequence) listener() {
	fd, ok := s.socket("listener", unix.SOCK_NONBLOCK)
	if !ok {
		return
	}
	addr := &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}
	must(0, unix.Bind(fd, addr))
	if s.IntN(8) > 0 {
		s.note(unix.Listen(fd, steps), "listen %d", fd)
	}
	s.note(unix.Bind(fd, addr), "bind %d again", fd)
}

// connect reaches only an address that one of our own sockets holds.
func (s *sequence) connect() {
	listener := s.some("listener")
	if s.kinds[listener] != "listener" {
		return
	}
	addr := must(unix.Getsockname(listener))
	if fd, ok := s.socket("tcp", pick(s, 0, unix.SOCK_NONBLOCK)); ok {
		if s.IntN(8) == 0 {
			s.note(unix.Bind(fd, addr), "bind %d to the address of %d", fd, listener)
		}
		s.note(unix.Connect(fd, addr), "connect %d to %d", fd, listener)
		must(0, unix.SetNonblock(fd, true))
	}
}

func (s *sequence) accept() {
	listener := s.some("listener")
	fd, _, err := unix.Accept4(listener, unix.SOCK_NONBLOCK|pick(s, 0, unix.SOCK_CLOEXEC))
	if s.note(err, "accept %d = %d", listener, fd) {
		s.kinds[fd] = "tcp"
	}
}

func (s *sequence) dup() {
	fd, to := s.some(streams...), s.some()
	var err error
	if s.IntN(2) == 0 {
		to, err = unix.Dup(fd)
	} else {
		err = unix.Dup3(fd, to, 0)
	}
	if s.note(err, "dup %d to %d", fd, to) {
		s.kinds[to] = s.kinds[fd]
	}
}

func (s *sequence) close() { s.closeFD(s.some()) }

func (s *sequence) closeFD(fd int) {
	s.note(unix.Close(fd), "close %d", fd)
	delete(s.kinds, fd)
}

func (s *sequence) reset() {
	fd := s.some("tcp")
	s.note(unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}), "linger %d", fd)
	s.closeFD(fd)
}

// shutdown leaves a listener alone: it would give up its port, which connect relies on.
func (s *sequence) shutdown() {
	fd, how := s.some("tcp", "tcp", "pair"), pick(s, unix.SHUT_WR, unix.SHUT_WR, unix.SHUT_RD, unix.SHUT_RDWR, 7)
	if s.kinds[fd] == "tcp" && !s.loose {
		how = unix.SHUT_RD
	}
	if s.kinds[fd] != "listener" {
		s.note(unix.Shutdown(fd, how), "shutdown %d %d", fd, how)
	}
}

func (s *sequence) flags() {
	fd := s.some()
	status, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	own, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	var stat unix.Stat_t
	_ = unix.Fstat(fd, &stat) // it fails when fcntl does
	s.note(err, "flags of %d = %#x %d, type %#x", fd, status&unix.O_NONBLOCK, own, stat.Mode&unix.S_IFMT)
}

func (s *sequence) socketError() {
	fd := s.some("tcp", "pair")
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	s.note(err, "error of %d = %d", fd, errno)
}

func (s *sequence) read() {
	fd, buf := s.some(streams...), make([]byte, pick(s, 1, 3, 8, 100, 100))
	if s.IntN(6) == 0 {
		n, _, err := unix.Recvfrom(fd, buf, unix.MSG_PEEK)
		s.note(err, "peek %d %d = %d %x", fd, len(buf), n, buf[:max(n, 0)])
		return
	}
	n, err := unix.Read(fd, buf)
	s.note(err, "read %d %d = %d %x", fd, len(buf), n, buf[:max(n, 0)])
}

func (s *sequence) write() {
	fd, data := s.some(streams...), binary.NativeEndian.AppendUint64(nil, s.Uint64N(1<<24))[:pick(s, 1, 3, 8, 8)]
	n, err := unix.Write(fd, data)
	s.note(err, "write %d %x = %d", fd, data, n)
}

// flood fills a pipe or a socket pair and then empties it. How much fits is
// not printed, as the model's buffers have sizes of their own.
func (s *sequence) flood() {
	var fds [2]int
	var err error
	if s.IntN(2) == 0 {
		err = unix.Pipe2(fds[:], unix.O_NONBLOCK)
	} else {
		fds, err = unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0)
	}
	if !s.made("pair", err, fds[:]...) {
		return
	}
	epfd, buf, balance := s.some("epoll"), make([]byte, 16<<10), 0
	s.controlFD(epfd, unix.EPOLL_CTL_ADD, fds[1], unix.EPOLLOUT|pick[uint32](s, 0, unix.EPOLLET))
	for end, move := range []func(int, []byte) (int, error){unix.Write, unix.Read} {
		n, err := 0, error(nil)
		for ; err == nil; n, err = move(fds[1-end], buf) {
			balance += n * (1 - 2*end)
		}
		s.note(err, "as far as it goes on %d; empty %v", fds[1-end], balance == 0)
		s.waitFD(epfd, 16)
	}
}
