package timeevent

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// timers is what the list and its model have in common. A timer is known by
// its position in the order added.
type timers interface {
	add(now time.Duration, event Event)
	reset(i int, now, after time.Duration) bool
	remove(i int) bool
	Timeout(now time.Duration) time.Duration
	Process(now time.Duration) int
}

// checked is the real list, with its invariants checked at every change.
type checked struct {
	*List
	t   *testing.T
	all []*Timer
}

func (c *checked) add(now time.Duration, event Event) {
	defer c.check()
	c.all = append(c.all, c.Add(now, event))
	if id := c.all[len(c.all)-1].ID(); id != uint64(len(c.all)) {
		c.t.Fatalf("timer %d has ID %d", len(c.all), id)
	}
}

func (c *checked) reset(i int, now, after time.Duration) bool {
	defer c.check()
	return c.Reset(c.all[i], now, after)
}

func (c *checked) remove(i int) bool {
	defer c.check()
	return c.Remove(c.all[i])
}

func (c *checked) check() {
	for t := c.ring.next; t != &c.ring; t = t.next {
		if t.next.prev != t || t.prev.next != t || t.ended || t.prev.when > t.when {
			c.t.Fatalf("timer %d is mislinked, ended or out of order", t.id)
		}
	}
}

// model keeps pending timers in a slice, in the order scheduled.
type model struct {
	events  []Event
	ended   map[int]bool
	pending []slot
	serial  int
	firing  int // or -1
}

type slot struct {
	i      int
	when   time.Duration
	serial int // tells two schedulings for the same moment apart
}

func (m *model) add(now time.Duration, event Event) {
	m.events = append(m.events, event)
	if event.After == 0 && event.Every > 0 {
		event.After = event.Every
	}
	m.reset(len(m.events)-1, now, event.After)
}

func (m *model) reset(i int, now, after time.Duration) bool {
	if !m.ended[i] {
		m.unschedule(i)
		m.serial++
		m.pending = append(m.pending, slot{i, now + max(after, 0), m.serial})
	}
	return !m.ended[i]
}

func (m *model) unschedule(i int) {
	m.pending = slices.DeleteFunc(m.pending, func(s slot) bool { return s.i == i })
}

func (m *model) remove(i int) bool {
	if m.ended[i] {
		return false
	}
	m.unschedule(i)
	if m.ended[i] = true; i != m.firing {
		m.events[i].Finalize()
	}
	return true
}

func (m *model) Timeout(now time.Duration) time.Duration {
	if len(m.pending) == 0 {
		return -1
	}
	return max(slices.MinFunc(m.pending, byDeadline).when-now, 0)
}

func byDeadline(a, b slot) int { return int(a.when - b.when) }

func (m *model) Process(now time.Duration) (fired int) {
	for _, due := range slices.SortedStableFunc(slices.Values(m.pending), byDeadline) {
		if due.when > now || !slices.Contains(m.pending, due) {
			continue
		}
		event := m.events[due.i]
		if m.unschedule(due.i); event.Every > 0 {
			next := due.when
			for next <= now {
				next += event.Every
			}
			m.reset(due.i, now, next-now)
		}
		m.firing = due.i
		event.Fire()
		m.firing = -1
		fired++
		if !slices.ContainsFunc(m.pending, func(s slot) bool { return s.i == due.i }) {
			m.ended[due.i] = true
			event.Finalize()
		}
	}
	return fired
}

// play runs a random script, in which firing timers make changes too.
func play(list timers, seed uint64) (log []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	now, added := time.Duration(0), 0
	var change func()
	change = func() {
		after := time.Duration(random.IntN(30) - 2)
		recent := max(added-1-random.IntN(12), 0)
		switch choice := random.IntN(4); {
		case choice < 2 || added == 0:
			i := added
			added++
			list.add(now, Event{
				After: after, Every: time.Duration(random.IntN(200) - 180),
				Fire:     func() { log = append(log, fmt.Sprint("fire ", i)); change() },
				Finalize: func() { log = append(log, fmt.Sprint("end ", i)) },
			})
		case choice == 2:
			log = append(log, fmt.Sprint("reset ", list.reset(recent, now, after)))
		default:
			log = append(log, fmt.Sprint("remove ", list.remove(recent)))
		}
	}
	for range 100 {
		change()
		now += time.Duration(random.IntN(4))
		log = append(log, fmt.Sprint("timeout ", list.Timeout(now)), fmt.Sprint("fired ", list.Process(now)))
	}
	return log
}

func TestListMatchesAModel(t *testing.T) {
	for seed := range uint64(100) {
		want := play(&model{ended: map[int]bool{}, firing: -1}, seed)
		got := play(&checked{List: New(), t: t}, seed)
		if !slices.Equal(want, got) {
			t.Fatalf("seed %d (-model +list):\n%s", seed, cmp.Diff(want, got))
		}
	}
}
