package unsorted

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestDueTimersFireNewestFirst(t *testing.T) {
	var (
		l   List
		log []string
	)
	note := func(name string, again time.Duration) Callback {
		return func() time.Duration {
			log = append(log, name)
			return again
		}
	}
	l.Add(0, 10, note("once", NoMore))
	l.Remove(l.Add(0, 5, note("removed", NoMore)))
	tick := l.Add(0, 20, note("tick", 100))

	timeouts := []time.Duration{l.Timeout(0), l.Timeout(11)}
	l.Process(9)
	l.Process(20)
	timeouts = append(timeouts, l.Timeout(20))
	l.Process(120)
	l.Remove(tick)
	l.Process(1000)
	timeouts = append(timeouts, l.Timeout(1000))

	if diff := cmp.Diff([]string{"tick", "once", "tick"}, log); diff != "" {
		t.Errorf("firings (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]time.Duration{10, 0, 100, -1}, timeouts); diff != "" {
		t.Errorf("timeouts (-want +got):\n%s", diff)
	}
	if l.head != nil {
		t.Error("ended timers are still linked")
	}
}
