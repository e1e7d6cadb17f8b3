package ae

import (
	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
)

// Flags say what one turn attends to.
type Flags uint8

// The flags of [Loop.ProcessEvents].
const (
	FileEvents Flags = 1 << iota
	TimeEvents
	DontWait // handle what is ready now, without sleeping

	AllEvents = FileEvents | TimeEvents
)

// ProcessEvents takes one turn, and returns how many file callbacks and timers
// it ran. Posted functions run in a turn of either kind, and count as one.
// A signal can end a turn with nothing done. A turn allocates nothing.
func (l *Loop) ProcessEvents(flags Flags) (int, error) {
	switch {
	case l.closed:
		return 0, ErrClosed
	case l.inTurn:
		return 0, ErrBusy
	case flags&AllEvents == 0:
		return 0, nil
	}
	l.inTurn = true
	defer func() { l.inTurn = false }()

	fired, err := l.wait(flags)
	if err != nil {
		return 0, err
	} else if l.serving != nobody && flags&FileEvents != 0 {
		return l.processAfterPanic(flags, fired), nil
	}
	return l.process(flags, fired), nil
}

// wait is the first half of a turn, and the only place where the loop sleeps.
func (l *Loop) wait(flags Flags) (fired []poller.Fired, err error) {
	if l.beforeSleep != nil {
		l.beforeSleep() // first, because it may add a timer or call SetDontWait
	}
	timeout := poller.Forever
	if flags&DontWait != 0 || l.dontWait {
		timeout = 0
	} else if flags&TimeEvents != 0 {
		timeout = l.timers.Timeout(timeevent.Now())
	}
	if flags&FileEvents != 0 {
		fired, err = l.files.Wait(timeout)
	} else {
		// A ready descriptor that we will not serve must not wake us.
		_, err = Wait(l.inbox.bell, Readable, timeout)
	}
	if l.afterSleep != nil {
		l.afterSleep()
	}
	return fired, err
}

// process is the second half: descriptors, then timers.
func (l *Loop) process(flags Flags, fired []poller.Fired) (ran int) {
	if flags&FileEvents != 0 {
		ran = l.dispatch(fired)
	} else if l.inbox.deliver() {
		ran = 1
	}
	if flags&TimeEvents != 0 {
		ran += l.timers.Process(timeevent.Now())
	}
	return ran
}
