package main

import "time"

// A loop waits, and calls callbacks. It knows nothing of clients.
type loop struct {
	poller *poller
	files  map[int]file
	timers *timerList
	inbox  inbox
	turn   uint64 // counts the waits
}

// A file is what to call when one descriptor is ready.
type file struct {
	onRead, onWrite func()
	born            uint64 // the turn in which it joined the map
}

func (f file) mask() (m mask) {
	if f.onRead != nil {
		m |= readable
	}
	if f.onWrite != nil {
		m |= writable
	}
	return m
}

func newLoop() (*loop, error) {
	p, err := newPoller()
	if err != nil {
		return nil, err
	}
	l := &loop{poller: p, files: map[int]file{}, timers: newTimerList()}
	return l, l.openInbox()
}

// watch sets fd's callbacks. One of them may be nil.
func (l *loop) watch(fd int, onRead, onWrite func()) error {
	old, known := l.files[fd]
	f := file{onRead: onRead, onWrite: onWrite, born: old.born}
	if !known {
		f.born = l.turn
	}
	if f.mask() != old.mask() {
		if err := l.poller.update(fd, old.mask(), f.mask()); err != nil {
			return err
		}
	}
	l.files[fd] = f
	return nil
}

// forget stops watching fd. Call it before closing fd.
func (l *loop) forget(fd int) {
	if f, known := l.files[fd]; known {
		_ = l.poller.update(fd, f.mask(), 0) // it leaves the map whatever the answer
		delete(l.files, fd)
	}
}

// run takes turns until finished reports true.
func (l *loop) run(finished func() bool) error {
	for !finished() {
		events, err := l.poller.wait(l.timers.timeout())
		if err != nil {
			return err
		}
		l.turn++
		for _, e := range events {
			// Look in the map each time: any callback may have changed it.
			if f := l.current(e.fd); e.ready&readable != 0 && f.onRead != nil {
				f.onRead()
			}
			if f := l.current(e.fd); e.ready&writable != 0 && f.onWrite != nil {
				f.onWrite()
			}
		}
		l.timers.fireDue()
	}
	return nil
}

// current returns fd's callbacks, unless they are newer than the last wait.
// Then the event was for an earlier owner of the same number.
func (l *loop) current(fd int) file {
	if f := l.files[fd]; f.born < l.turn {
		return f
	}
	return file{}
}

// after calls fire once, when delay has passed.
func (l *loop) after(delay time.Duration, fire func()) {
	l.timers.set(&timer{fire: fire}, time.Now().Add(delay))
}

// every calls fire once in each period.
func (l *loop) every(period time.Duration, fire func()) {
	t := &timer{}
	t.fire = func() {
		// Count from the deadline, so as not to drift, but skip what was missed.
		missed := time.Since(t.when).Truncate(period)
		l.timers.set(t, t.when.Add(missed+period))
		fire()
	}
	l.timers.set(t, time.Now().Add(period))
}
