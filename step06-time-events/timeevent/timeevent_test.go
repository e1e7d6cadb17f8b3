package timeevent

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A fixture is a list, and a log of what its timers did.
type fixture struct {
	*List
	t   *testing.T
	log []string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	return &fixture{List: New(), t: t}
}

// add starts a timer at time 0.
func (f *fixture) add(name string, after, every time.Duration, then ...func()) *Timer {
	return f.Add(0, Event{
		After: after, Every: every,
		Fire: func() {
			for _, action := range then {
				action()
			}
			f.log = append(f.log, name)
		},
		Finalize: func() { f.log = append(f.log, name+" ends") },
	})
}

func (f *fixture) at(now time.Duration, want ...string) {
	f.t.Helper()
	f.log = nil
	f.Process(now)
	if diff := cmp.Diff(want, f.log); diff != "" {
		f.t.Errorf("at %d (-want +got):\n%s", now, diff)
	}
}

func TestTimersFireInDeadlineOrderAndNeverEarly(t *testing.T) {
	f := newFixture(t)
	f.add("late", 20, 0)
	f.add("first", 10, 0)
	f.add("second", 10, 0)
	f.at(9)
	f.at(20, "first", "first ends", "second", "second ends", "late", "late ends")
}

func TestTimeoutIsZeroWhenATimerIsOverdue(t *testing.T) {
	f := newFixture(t)
	got := []time.Duration{f.Timeout(0)}
	f.add("far", 50, 0)
	f.add("near", 10, 0)
	got = append(got, f.Timeout(3), f.Timeout(10), f.Timeout(11))
	if diff := cmp.Diff([]time.Duration{-1, 7, 0, 0}, got); diff != "" {
		t.Errorf("timeouts (-want +got):\n%s", diff)
	}
}

func TestARepeatingTimerDoesNotBurstAfterAStall(t *testing.T) {
	f := newFixture(t)
	f.add("tick", 10, 10)
	f.at(1000, "tick")
	f.at(1009)
	f.at(1010, "tick")
}

func TestARepeatingTimerWaitsAPeriodFirstAndDoesNotDrift(t *testing.T) {
	f := newFixture(t)
	f.add("tick", 0, 10)
	f.at(9)
	f.at(13, "tick")
	f.at(20, "tick")
	f.at(57, "tick")
	f.at(59)
	f.at(60, "tick")
}

func TestANilTimerHasEnded(t *testing.T) {
	if l := New(); l.Remove(nil) || l.Reset(nil, 0, 1) {
		t.Error("a nil timer was removed or reset")
	}
}

func TestTheOnlyTimerCanRemoveItself(t *testing.T) {
	f := newFixture(t)
	var only *Timer
	only = f.add("only", 1, 1, func() { f.Remove(only) })
	f.at(1, "only", "only ends")
	f.at(2)
	if f.Remove(only) || f.Reset(only, 2, 1) {
		t.Error("an ended timer was removed or reset")
	}
}

func TestATimerCanRemoveItsNeighbour(t *testing.T) {
	f := newFixture(t)
	var victim *Timer
	f.add("first", 1, 0, func() { f.Remove(victim) })
	victim = f.add("victim", 1, 0)
	f.add("last", 1, 0)
	f.at(1, "victim ends", "first", "first ends", "last", "last ends")
}

func TestATimerAddedDuringAPassWaitsForTheNext(t *testing.T) {
	f := newFixture(t)
	f.add("parent", 0, 0, func() { f.add("child", 0, 0) })
	f.at(0, "parent", "parent ends")
	f.at(0, "child", "child ends")
}

func TestAHugeDelaySaturates(t *testing.T) {
	f := newFixture(t)
	f.Reset(f.add("never", 1, 0), time.Hour, math.MaxInt64)
	f.at(1000 * time.Hour)
}

func TestATimerWithNothingToFireIsRefusedWhereItIsAdded(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("Add did not panic")
		}
	}()
	New().Add(0, Event{After: time.Second})
}
