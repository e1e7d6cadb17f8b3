package sock

import (
	"errors"
	"log"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxAccepts bounds one batch, so that a flood of new clients cannot
	// starve the ones already connected.
	maxAccepts = 1000
	// warnEvery bounds the log, which the same flood would otherwise fill.
	warnEvery = 10 * time.Second
)

// errRetry means that this attempt gave no client but the next one may.
var errRetry = errors.New("try accept again")

// Accept waits for the next client of a blocking listener, and returns the
// descriptor of a new socket connected to it.
func (l *Listener) Accept() (int, error) {
	for {
		switch fd, err := l.accept(); {
		case isFull(err): // another thread has taken the room that the spare made
			l.warn("accept", err)
			time.Sleep(10 * time.Millisecond)
		case !errors.Is(err, errRetry):
			return fd, err
		}
	}
}

// isFull reports whether the process, or the system, has no descriptor free.
func isFull(err error) bool { return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) }

// AcceptPending returns the clients now queued on a non-blocking listener, if
// any, as non-blocking sockets. Steps 02 to 07 use it.
func (l *Listener) AcceptPending() []int {
	var fds []int
	for range maxAccepts {
		fd, err := l.accept()
		switch {
		case errors.Is(err, errRetry):
			continue
		case errors.Is(err, unix.EAGAIN):
			return fds
		case err != nil:
			l.warn("accept", err)
			return fds
		}
		if err := unix.SetNonblock(fd, true); err != nil {
			l.TurnAway(fd, err)
			continue
		}
		fds = append(fds, fd)
	}
	return fds
}

// TurnAway closes a client that cannot be served, and logs why.
func (l *Listener) TurnAway(fd int, why error) {
	l.warn("turning clients away", why)
	unix.Close(fd)
}

func (l *Listener) warn(what string, why error) {
	if time.Since(l.lastWarn) >= warnEvery {
		l.lastWarn = time.Now()
		log.Printf("%s: %v", what, why)
	}
}

// accept makes one attempt.
//
// With no descriptor free, accept(2) fails and leaves the client queued, so a
// loop would be woken for that client for ever. The spare descriptor buys the
// room to take it off the queue and hang up.
func (l *Listener) accept() (int, error) {
	fd, _, err := unix.Accept(l.FD)
	if isFull(err) {
		unix.Close(l.spare)
		l.spare = -1
		fd, _, err = unix.Accept(l.FD)
	}
	if full := l.reserve(); full != nil && err == nil {
		l.TurnAway(fd, full)
		_ = l.reserve() // if another goroutine took the room, the next attempt tries again
		return -1, errRetry
	}
	switch {
	case errors.Is(err, unix.EINTR), errors.Is(err, unix.ECONNABORTED), errors.Is(err, unix.EPROTO):
		return -1, errRetry // a signal came, or the client left while queued
	case err != nil:
		return -1, err
	}
	unix.CloseOnExec(fd)
	return fd, nil
}

// reserve opens the spare descriptor, unless it is open already.
func (l *Listener) reserve() error {
	if l.spare >= 0 {
		return nil
	}
	fd, err := unix.Open("/dev/null", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err == nil {
		l.spare = fd
	}
	return err
}
