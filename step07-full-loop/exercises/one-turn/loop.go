// Package turn is exercise one-turn. README.md has the task.
package turn

import (
	"time"

	"eventloop/step05-file-events/fileevent"
	"eventloop/step06-time-events/timeevent"
)

type loop struct {
	files  *fileevent.Table     // Wait(timeout), then Dispatch(fired)
	timers *timeevent.List      // Timeout(now) and Process(now)
	now    func() time.Duration // the clock

	beforeSleep, afterSleep func()
	dontWait                bool
}
