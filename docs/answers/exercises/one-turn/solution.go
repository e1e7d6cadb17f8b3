//go:build !solution

package turn

// turn waits once, runs what is ready or due, and returns how many it ran.
func (l *loop) turn() (int, error) {
	if l.beforeSleep != nil {
		l.beforeSleep()
	}
	timeout := l.timers.Timeout(l.now())
	if l.dontWait {
		timeout = 0
	}
	fired, err := l.files.Wait(timeout)
	if l.afterSleep != nil {
		l.afterSleep()
	}
	if err != nil {
		return 0, err
	}
	ran := l.files.Dispatch(fired)
	return ran + l.timers.Process(l.now()), nil
}
