// Package timercheck is what timer-list and timer-heap must both do.
package timercheck

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"eventloop/docs/kit/check"
)

// Timers is a set of one-shot timers, each known by a T.
type Timers[T any] interface {
	Add(now, after time.Duration, fire func()) T
	Remove(timer T)
	Timeout(now time.Duration) time.Duration
	Process(now time.Duration)
}

const ms = time.Millisecond

// Run checks the timers that fresh makes.
func Run[T any](t *testing.T, fresh func() Timers[T]) {
	t.Helper()
	that := func(fact string, test func(*testing.T, Timers[T], *check.Log)) {
		check.That(t, fact, func(t *testing.T) {
			t.Helper()
			test(t, fresh(), &check.Log{})
		})
	}
	that("the timeout is the time to the nearest deadline", timeout)
	that("timers fire once, never early, in deadline order", order)
	that("timers with one deadline fire in the order added", ties)
	that("a removed timer does not fire", removal)
	that("a callback may remove any timer", removalByCallback)
	that("a timer added by a callback waits for the next pass", additionByCallback)
	that("a long random run agrees with a sorted slice", randomRun)
}

func timeout[T any](t *testing.T, timers Timers[T], _ *check.Log) {
	t.Helper()
	if got := timers.Timeout(0); got >= 0 {
		check.Fail(t, "a negative timeout (for ever) with no timers", "%v", got)
	}
	for _, after := range []time.Duration{30 * ms, 10 * ms, 20 * ms} {
		timers.Add(100*ms, after, func() {})
	}
	const what = "with deadlines at 130ms, 110ms and 120ms, the timeout at "
	check.Equal(t, what+"104ms", timers.Timeout(104*ms), 6*ms)
	check.Equal(t, what+"115ms", timers.Timeout(115*ms), 0)
}

func order[T any](t *testing.T, timers Timers[T], ran *check.Log) {
	t.Helper()
	for _, after := range []time.Duration{30 * ms, 10 * ms, 40 * ms, 20 * ms} {
		timers.Add(0, after, ran.Func(after.String()))
	}
	timers.Process(10*ms - 1)
	ran.Expect(t, "fired just before 10ms")
	timers.Process(30 * ms)
	ran.Expect(t, "fired at 30ms", "10ms", "20ms", "30ms")
	timers.Process(50 * ms)
	ran.Expect(t, "fired next, at 50ms", "40ms")
}

func ties[T any](t *testing.T, timers Timers[T], ran *check.Log) {
	t.Helper()
	names := []string{"a", "b", "c", "d", "e"}
	for _, name := range names {
		timers.Add(0, ms, ran.Func(name))
	}
	timers.Process(ms)
	ran.Expect(t, "fired", names...)
}

func removal[T any](t *testing.T, timers Timers[T], ran *check.Log) {
	t.Helper()
	var all []T
	for i, name := range []string{"a", "b", "c", "d", "e"} {
		all = append(all, timers.Add(0, time.Duration(i+1)*ms, ran.Func(name)))
	}
	for _, i := range []int{2, 0, 4, 2} {
		timers.Remove(all[i])
	}
	check.Equal(t, "the timeout once the 1ms timer is removed", timers.Timeout(0), 2*ms)
	timers.Add(0, 6*ms, ran.Func("f"))
	timers.Process(time.Second)
	ran.Expect(t, "fired, of a to f, after removing c, a, e and c again", "b", "d", "f")
}

func removalByCallback[T any](t *testing.T, timers Timers[T], ran *check.Log) {
	t.Helper()
	var a, b T
	a = timers.Add(0, ms, func() {
		ran.Note("a")
		timers.Remove(a)
		timers.Remove(b)
	})
	b = timers.Add(0, 2*ms, ran.Func("b"))
	timers.Add(0, 3*ms, ran.Func("c"))
	timers.Process(time.Second)
	ran.Expect(t, "fired, when a removes itself and b", "a", "c")
}

func additionByCallback[T any](t *testing.T, timers Timers[T], ran *check.Log) {
	t.Helper()
	timers.Add(0, ms, func() {
		ran.Note("a")
		timers.Add(ms, 0, ran.Func("new"))
	})
	timers.Add(0, ms, ran.Func("b"))
	timers.Process(ms)
	ran.Expect(t, "fired, when a adds a timer with no delay", "a", "b")
	timers.Process(ms)
	ran.Expect(t, "fired in the next pass", "new")
}

func randomRun[T any](t *testing.T, timers Timers[T], ran *check.Log) {
	t.Helper()
	type entry struct {
		timer T
		when  time.Duration
		name  string
	}
	var pending []entry
	random := rand.New(rand.NewPCG(6, 6))
	for now := time.Duration(0); now < 2*time.Second; now += ms {
		after := time.Duration(random.IntN(100)) * ms
		name := fmt.Sprintf("added %v, due %v", now, now+after)
		pending = append(pending, entry{timers.Add(now, after, ran.Func(name)), now + after, name})
		slices.SortStableFunc(pending, func(a, b entry) int { return int((a.when - b.when) / ms) })
		if i := random.IntN(3 * len(pending)); i < len(pending) {
			timers.Remove(pending[i].timer)
			pending = slices.Delete(pending, i, i+1)
		}
		var due []string
		for ; len(pending) > 0 && pending[0].when <= now; pending = pending[1:] {
			due = append(due, pending[0].name)
		}
		timers.Process(now)
		ran.Expect(t, fmt.Sprint("fired at ", now), due...)
	}
}
