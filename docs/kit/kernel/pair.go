package kernel

import "syscall"

// A pairEnd is one of the two sockets that socketpair makes. There is no
// network between them, so write puts bytes straight in the peer's buffer.
type pairEnd struct {
	waitQueue
	options
	peer    *pairEnd
	receive buffer
	packets bool  // each read takes one write, whole
	lengths []int // what is left of each write that is in the buffer
	err     error

	readShut, writeShut bool
}

// SocketPair is socketpair(2), for SOCK_STREAM or, with packets, SOCK_SEQPACKET.
func (k *Kernel) SocketPair(packets bool, flags int) ([2]int, error) {
	both := buffer{size: 2 * k.config.BufferSize} // it does the work of TCP's two
	a, b := &pairEnd{receive: both, packets: packets}, &pairEnd{receive: both, packets: packets}
	a.peer, b.peer = b, a
	return k.createPair("socketpair", a, b, flags)
}

func (s *pairEnd) ready() Events {
	return when(!s.receive.empty(), In) |
		when(s.readShut, In|PeerClosed) |
		when(s.peer.receive.room() > 0, Out) |
		when(s.err != nil, Failed) |
		when(s.readShut && s.writeShut, HungUp)
}

func (s *pairEnd) read(p []byte, flags int) (int, error) {
	switch {
	case len(p) == 0:
		return 0, nil
	case s.receive.empty() && s.err != nil:
		return 0, s.takeError()
	case s.receive.empty() && s.readShut:
		return 0, nil
	case s.receive.empty():
		return 0, syscall.EAGAIN
	}
	n := copy(p, s.receive.data)
	taken := n
	if s.packets {
		taken = s.lengths[0] // what does not fit in p is lost
	}
	if flags&Peek == 0 {
		s.consume(taken)
	}
	return min(n, taken), nil
}

// consume wakes the peer each time that the last of one write has been read.
func (s *pairEnd) consume(n int) {
	s.receive.drop(n)
	for n > 0 && n >= s.lengths[0] {
		n, s.lengths = n-s.lengths[0], s.lengths[1:]
		s.peer.wake(Out)
	}
	if n > 0 {
		s.lengths[0] -= n
	}
}

func (s *pairEnd) write(p []byte, _ int) (int, error) {
	to := s.peer
	switch {
	case s.writeShut:
		return 0, syscall.EPIPE
	case len(p) == 0:
		return 0, nil
	case s.packets && len(p) > to.receive.size:
		return 0, syscall.EMSGSIZE
	case to.receive.room() == 0:
		return 0, syscall.EAGAIN
	}
	n := len(p)
	if s.packets { // a packet goes in whole, even if that overfills the buffer
		to.receive.data = append(to.receive.data, p...)
	} else {
		n = to.receive.put(p)
	}
	to.lengths = append(to.lengths, n)
	to.wake(In | Urgent)
	return n, nil
}

func (s *pairEnd) shutdown(read, write bool) error {
	s.readShut, s.writeShut = s.readShut || read, s.writeShut || write
	s.peer.readShut, s.peer.writeShut = s.writeShut, s.readShut
	s.wake(anything)
	s.peer.wake(anything)
	return nil
}

func (s *pairEnd) close() {
	if !s.receive.empty() {
		s.peer.err, s.receive.data = syscall.ECONNRESET, nil
	}
	_ = s.shutdown(true, true) // it never fails
}

func (s *pairEnd) takeError() (err error) {
	err, s.err = s.err, nil
	return err
}

func (s *pairEnd) buffers() (receive, send *buffer) { return &s.receive, &s.peer.receive }
