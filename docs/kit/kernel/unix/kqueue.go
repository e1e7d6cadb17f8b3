//nolint:revive // the names are those of x/sys, which documents them
package unix

import "eventloop/docs/kit/kernel"

// Constants for kqueue.
const (
	EVFILT_READ, EVFILT_WRITE = kernel.FilterRead, kernel.FilterWrite

	EV_ADD, EV_DELETE       = kernel.KeventAdd, kernel.KeventDelete
	EV_ENABLE, EV_DISABLE   = kernel.KeventEnable, kernel.KeventDisable
	EV_ONESHOT, EV_CLEAR    = kernel.KeventOneShot, kernel.KeventClear
	EV_RECEIPT, EV_DISPATCH = kernel.KeventReceipt, kernel.KeventDispatch
	EV_ERROR, EV_EOF        = kernel.KeventError, kernel.KeventEOF
)

type Kevent_t = kernel.Kevent

func Kqueue() (int, error) { return Current().Kqueue() }

func SetKevent(event *Kevent_t, fd, filter, flags int) {
	event.Ident, event.Filter, event.Flags = uint64(fd), int16(filter), uint16(flags)
}

func Kevent(kq int, changes, events []Kevent_t, timeout *Timespec) (int, error) {
	wait, err := timeout.duration()
	if err != nil {
		return -1, err
	}
	ready, err := Current().Kevent(kq, changes, len(events), wait)
	if err != nil {
		return -1, err
	}
	return copy(events, ready), nil
}
