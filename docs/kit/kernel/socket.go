package kernel

import (
	"bytes"
	"net/netip"
	"syscall"
)

// A socket is a TCP socket. It starts unused, and becomes either a listener
// (listen.go) or one end of a connection (this file).
//
// Write puts bytes in the send buffer. They flow to the peer's receive buffer
// when it has room, and read takes them from there.
type socket struct {
	waitQueue
	options
	k             *Kernel
	local, remote netip.AddrPort
	unbind        func()

	listening  bool
	backlog    []*socket // connected, and waiting for accept
	maxBacklog int

	peer          *socket
	client        *Client // set if this end is a Client's, not the process's
	receive, send buffer
	urgent        []byte // the urgent byte, if one has come
	err           error  // for the next call to report

	readShut, writeShut bool // no more will be received; no more may be written
	sentFIN, gotFIN     bool // FIN is TCP's "that was my last byte"
	wasReset            bool
	closed              bool // nobody holds it, though it may still be sending
	wantsRoom           bool // it owes its waiters an Out
}

func (k *Kernel) newSocket() *socket {
	size := k.config.BufferSize
	return &socket{k: k, receive: buffer{size: size}, send: buffer{size: size}}
}

func (s *socket) connected() bool { return s.peer != nil && !s.wasReset && (!s.sentFIN || !s.gotFIN) }

func (s *socket) ready() Events {
	if s.listening {
		return when(len(s.backlog) > 0, In)
	}
	return when(!s.receive.empty(), In) |
		when(s.readShut, In|PeerClosed) | // end of file can be read without blocking
		when(s.roomy() || s.writeShut, Out) |
		when(s.urgent != nil, Urgent) |
		when(s.err != nil, Failed) |
		when(s.readShut && s.writeShut || !s.connected(), HungUp)
}

// roomy is Linux's rule for Out: a third of the send buffer is free. So a
// writer is not woken for every few bytes.
func (s *socket) roomy() bool { return 2*s.send.room() >= len(s.send.data) }

func when(condition bool, events Events) Events {
	if condition {
		return events
	}
	return 0
}

func (s *socket) read(p []byte, flags int) (int, error) {
	switch {
	case flags&OutOfBand != 0 && s.urgent == nil:
		return 0, syscall.EINVAL
	case flags&OutOfBand != 0:
		n := copy(p, s.urgent)
		s.urgent = nil
		return n, nil
	case len(p) == 0:
		return 0, nil
	case !s.receive.empty():
		n := s.receive.take(p, flags)
		s.peer.flow() // there is room for more now
		return n, nil
	case s.gotFIN:
		return 0, nil
	case s.err != nil:
		return 0, s.takeError()
	case s.readShut:
		return 0, nil
	case s.peer == nil:
		return 0, syscall.ENOTCONN
	}
	return 0, syscall.EAGAIN
}

func (s *socket) write(p []byte, flags int) (int, error) {
	switch {
	case s.err != nil:
		return 0, s.takeError()
	case s.writeShut || s.peer == nil:
		return 0, syscall.EPIPE
	case len(p) == 0:
		return 0, nil
	case flags&OutOfBand != 0 && len(p) == 1:
		s.peer.urgent = bytes.Clone(p)
		s.peer.wake(In | Urgent)
		return 1, nil
	case flags&OutOfBand != 0:
		p = p[:len(p)-1] // only the last byte is urgent
	}
	n := s.send.put(p)
	if n == 0 {
		return 0, syscall.EAGAIN
	}
	s.flow()
	return n, nil
}

// flow is the network: it moves what it can from s to its peer, and wakes
// whoever is waiting for that.
func (s *socket) flow() {
	if !s.connected() {
		return
	}
	peer := s.peer
	if !s.send.empty() && peer.readShut && peer.writeShut { // nobody will ever read it
		peer.abort()
		return
	}
	if n := peer.receive.put(s.send.data); n > 0 {
		s.send.drop(n)
		peer.wake(In | Urgent)
	}
	if !s.roomy() {
		s.wantsRoom = true
	} else if s.wantsRoom {
		s.wantsRoom = false
		s.wake(Out)
	}
	if s.writeShut && s.send.empty() && !s.sentFIN {
		s.sentFIN, peer.gotFIN, peer.readShut = true, true, true
		peer.wake(anything)
	}
}

// abort ends the connection with a reset. Whatever is unsent is lost.
func (s *socket) abort() {
	for _, end := range []*socket{s, s.peer} {
		end.err = syscall.ECONNRESET
		if end.gotFIN {
			end.err = syscall.EPIPE
		}
		end.wasReset, end.readShut, end.writeShut, end.send.data = true, true, true, nil
		end.wake(anything)
	}
}

func (s *socket) takeError() (err error) {
	err, s.err = s.err, nil
	return err
}

func (s *socket) shutdown(read, write bool) (err error) {
	if s.listening {
		if read {
			s.stopListening()
		}
		return nil
	}
	if !s.connected() {
		err = syscall.ENOTCONN
	}
	s.readShut, s.writeShut = s.readShut || read, s.writeShut || write
	s.flow()
	s.wake(anything)
	return err
}

func (s *socket) close() {
	linger, lingers := s.values[Linger]
	if s.connected() && (!s.receive.empty() || lingers && linger == 0) {
		s.abort() // the peer must learn that its bytes were not read
	}
	s.closed = true
	_ = s.shutdown(true, true) // it need not be connected
	if s.unbind != nil {
		s.unbind()
	}
}
