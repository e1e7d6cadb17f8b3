package sock

import (
	"errors"
	"log"
	"slices"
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
// descriptor of a new socket connected to it. It fails only if the listener
// itself is of no more use.
func (l *Listener) Accept() (int, error) {
	for {
		switch fd, err := l.attempt(); {
		case err == nil, isAny(err, unix.EBADF, unix.EINVAL, unix.ENOTSOCK, unix.EAGAIN):
			return fd, err
		case !errors.Is(err, errRetry):
			l.backOff(err)
		}
	}
}

// AcceptPending returns the clients now queued on a non-blocking listener, if
// any, as non-blocking sockets. Steps 02 to 07 use it.
func (l *Listener) AcceptPending() []int {
	var fds []int
	for range maxAccepts {
		fd, err := l.attempt()
		switch {
		case errors.Is(err, errRetry):
			continue
		case errors.Is(err, unix.EAGAIN):
			return fds
		case err != nil:
			l.backOff(err)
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

// Drain is Close for a server that is stopping. It first accepts the clients that
// are queued, however many batches they make: they believe that they are connected.
func (l *Listener) Drain() (fds []int) {
	defer l.Close()
	for range unix.SOMAXCONN/maxAccepts + 1 {
		batch := l.AcceptPending()
		if fds = append(fds, batch...); len(batch) == 0 {
			break
		}
	}
	return fds
}

// TurnAway closes a client that cannot be served, and logs why.
func (l *Listener) TurnAway(fd int, why error) {
	l.warn("turning clients away", why)
	unix.Close(fd)
}

// backOff follows a failure that will pass: a shortage of memory or descriptors,
// or a network error on one queued connection. The listener may well be ready
// still, so without a pause the caller would spin.
func (l *Listener) backOff(why error) {
	l.warn("accept", why)
	time.Sleep(time.Millisecond)
}

func (l *Listener) warn(what string, why error) {
	if time.Since(l.lastWarn) >= warnEvery {
		l.lastWarn = time.Now()
		log.Printf("%s: %v", what, why)
	}
}

// attempt tries once to accept a client.
//
// With no descriptor free, Linux fails and leaves the client queued, so a loop
// would be woken for that client for ever. The spare descriptor buys the room
// to take it off the queue and hang up.
func (l *Listener) attempt() (int, error) {
	fd, err := accept(l.FD)
	if isAny(err, unix.EMFILE, unix.ENFILE) { // the process, or the system, has no descriptor free
		l.warn("turning clients away", err) // macOS has dropped one already
		unix.Close(l.spare)
		l.spare = -1
		fd, err = accept(l.FD)
	}
	if full := l.reserve(); full != nil && err == nil {
		l.TurnAway(fd, full)
		_ = l.reserve() // if another goroutine took the room, the next attempt tries again
		return -1, errRetry
	}
	if isAny(err, unix.EINTR, unix.ECONNABORTED, unix.EPROTO) {
		return -1, errRetry // a signal came, or the client left while queued
	}
	return fd, err
}

func isAny(err error, these ...unix.Errno) bool {
	errno, ok := errors.AsType[unix.Errno](err)
	return ok && slices.Contains(these, errno)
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
