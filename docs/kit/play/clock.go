package play

import (
	"math"
	"slices"
	"time"
)

// A clock times the kernel's waits. It reads the host's time, and keeps its own
// list of alarms so that a session can tell when the next one is due.
type clock struct {
	start  time.Time
	alarms []*alarm
}

type alarm struct {
	at time.Duration
	f  func()
}

// lateness is how long after its timeout a wait ends. On a real kernel it never
// ends exactly on time, and a right loop may count on that. It is too small to show.
const lateness = 5 * time.Nanosecond

func (c *clock) Now() time.Time         { return time.Now() }
func (c *clock) elapsed() time.Duration { return time.Since(c.start).Truncate(time.Millisecond) }

func (c *clock) AfterFunc(d time.Duration, f func()) func() bool {
	a := &alarm{c.elapsed() + d, f}
	c.alarms = append(c.alarms, a)
	return func() bool { return c.remove(a) }
}

func (c *clock) remove(a *alarm) bool {
	at := slices.Index(c.alarms, a)
	if at >= 0 {
		c.alarms = slices.Delete(c.alarms, at, at+1)
	}
	return at >= 0
}

// untilAlarm is in whole milliseconds, as the page's clock is.
func (c *clock) untilAlarm() time.Duration {
	least := time.Duration(math.MaxInt64)
	for _, a := range c.alarms {
		least = min(least, max(a.at-c.elapsed()+time.Millisecond-1, 0).Truncate(time.Millisecond))
	}
	return least
}

// ring sets off the alarms that are due.
func (c *clock) ring() {
	for _, a := range slices.Clone(c.alarms) {
		if a.at <= c.elapsed() && c.remove(a) {
			a.f()
		}
	}
}
