//go:build !solution

package turn

// turn waits once, runs what is ready or due, and returns how many it ran.
func (l *loop) turn() (int, error) {
	// TODO: the hooks, the right timeout, and the timers.
	fired, err := l.files.Wait(0)
	if err != nil {
		return 0, err
	}
	return l.files.Dispatch(fired), nil
}
