//go:build exercise

package timers

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"eventloop/step06-time-events/timeevent"
	"eventloop/step06-time-events/unsorted"
)

// A subject holds timers that are numbered in the order added.
type subject struct {
	add  func(after time.Duration)
	move func(i int, now, after time.Duration)
	turn func(now time.Duration) // what a loop asks of its timers in each turn
}

func newUnsorted() subject {
	var (
		l   unsorted.List
		ids []int64
	)
	fire := func() time.Duration { return unsorted.NoMore }
	return subject{
		add: func(after time.Duration) { ids = append(ids, l.Add(0, after, fire)) },
		move: func(i int, now, after time.Duration) {
			l.Remove(ids[i])
			ids[i] = l.Add(now, after, fire)
		},
		turn: func(now time.Duration) { l.Timeout(now); l.Process(now) },
	}
}

func newSorted() subject {
	l := timeevent.New()
	var all []*timeevent.Timer
	return subject{
		add:  func(after time.Duration) { all = append(all, l.Add(0, timeevent.Event{After: after, Fire: func() {}})) },
		move: func(i int, now, after time.Duration) { l.Reset(all[i], now, after) },
		turn: func(now time.Duration) { l.Timeout(now); l.Process(now) },
	}
}

func newHeap() subject {
	var (
		h   Heap
		all []*Timer
	)
	return subject{
		add:  func(after time.Duration) { all = append(all, h.Add(0, after, func() {})) },
		move: func(i int, now, after time.Duration) { h.Reset(all[i], now, after) },
		turn: func(now time.Duration) { h.Timeout(now); h.Process(now) },
	}
}

// steady returns n timers as they would be after long use. Real
// resets would take minutes to get the lists there, so they take short cuts.
func steady(kind string, n int, delay func() time.Duration) subject {
	s := map[string]func() subject{"unsorted": newUnsorted, "sorted": newSorted, "heap": newHeap}[kind]()
	delays := make([]time.Duration, n)
	for i := range delays {
		delays[i] = delay()
	}
	switch kind {
	case "unsorted": // its order has nothing to do with deadlines
		for _, after := range delays {
			s.add(after)
		}
	case "sorted": // nearest first, for O(1) inserts, but scattered in memory
		for range n {
			s.add(0)
		}
		slices.Sort(delays)
		for rank, i := range rand.Perm(n) {
			s.move(i, 0, delays[rank])
		}
	case "heap":
		for _, after := range delays {
			s.add(after)
		}
		for range 5 * n {
			s.move(rand.IntN(n), 0, delay())
		}
	}
	return s
}

// each measures step on every structure, spread of delays and size. The clock
// gains a nanosecond a step, so nothing fires and the spread stays as it is.
func each(b *testing.B, step func(s subject, n int, now time.Duration, delay func() time.Duration)) {
	b.Helper()
	for _, spread := range []struct {
		name  string
		delay func() time.Duration
	}{
		{"equal", func() time.Duration { return time.Hour }},
		{"random", func() time.Duration { return time.Hour + rand.N(time.Hour) }},
	} {
		for n := 1; n <= 100_000; n *= 10 {
			for _, kind := range []string{"unsorted", "sorted", "heap"} {
				b.Run(fmt.Sprintf("%s/%d/%s", spread.name, n, kind), func(b *testing.B) {
					s := steady(kind, n, spread.delay)
					for now := time.Duration(0); b.Loop(); now++ {
						step(s, n, now, spread.delay)
					}
				})
			}
		}
	}
}

// BenchmarkIdleTurn is a turn in which no timer is due.
func BenchmarkIdleTurn(b *testing.B) {
	each(b, func(s subject, _ int, now time.Duration, _ func() time.Duration) { s.turn(now) })
}

// BenchmarkReschedule is a turn in which one timer, chosen at random, gets a
// new deadline. The turn is counted because the unsorted list frees a removed
// timer only then.
func BenchmarkReschedule(b *testing.B) {
	each(b, func(s subject, n int, now time.Duration, delay func() time.Duration) {
		s.move(rand.IntN(n), now, delay())
		s.turn(now)
	})
}
