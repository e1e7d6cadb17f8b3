package kvserver

import (
	"runtime/debug"
	"runtime/metrics"
	"time"

	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/store"
)

const (
	// sweepTime is the budget of one expiry cycle, and so about the longest that a
	// client waits for one, however many keys expire at once.
	sweepTime = time.Millisecond
	// Free memory goes back to the system this often, unless the heap is small.
	releaseEvery = 4 * time.Second
	smallHeap    = 16 << 20
	// boxedPerRelease is how many boxed keys Go collects in about 1% of that time.
	boxedPerRelease = 250_000
)

// chores is what serverCron remembers from one tick to the next.
type chores struct {
	cron     *ae.Timer
	period   time.Duration
	resting  bool // it is skipping ticks
	sweeping bool // an expiry cycle is waiting to carry on

	lastActive, released time.Duration // the uptime at the last work, and the last release
	releasesDue          int           // 2 after any work, as a sync.Pool outlives one collection
}

// serverCron does the chores that no client asks for, Hz times a second.
func (s *server) serverCron() {
	s.readClock()
	if !s.sweeping {
		s.expireCycle()
	}
	if s.config.IdleTimeout > 0 {
		s.dismissIdleClients()
	}
	s.releaseMemory()
	s.rest()
}

// expireCycle frees expired keys until its time is up. No client can see such a
// key, so this is only about memory, and there is no need for a timer per key.
func (s *server) expireCycle() {
	s.sweeping = false
	var seen, removed int
	before := s.store.ExpiryStats().Swept
	for start := time.Now(); time.Since(start) < sweepTime; {
		looked, freed := s.store.Sweep()
		if looked == 0 {
			return
		}
		seen, removed = seen+looked, removed+freed
		s.releasesDue = 2 // see releaseMemory
	}
	// Out of time. If over one key in a hundred had expired, or a few large ones,
	// carry on once the clients have had as long. If not, the next tick is soon enough.
	if freed := s.store.ExpiryStats().Swept - before; removed*100+int(freed) > seen {
		s.sweeping = true
		s.loop.AddTimeEvent(ae.TimeEvent{After: sweepTime, Fire: s.expireCycle})
	}
}

func (s *server) dismissIdleClients() {
	for _, c := range s.clients {
		busy := c.session != nil && (c.isPending || c.growing)
		if s.uptime-c.lastActive > s.config.IdleTimeout && !busy && !c.isListening() {
			s.attend(c)
			s.dismiss(c)
		}
	}
}

// releaseMemory has garbage collected, off the loop. Go collects when a program
// allocates, so what a quiet server has let go of would otherwise stay for minutes.
func (s *server) releaseMemory() {
	wait := releaseEvery * time.Duration(1+s.store.Boxed()/boxedPerRelease)
	if s.releasesDue == 0 || s.uptime-s.released < wait {
		return
	}
	s.released, s.releasesDue = s.uptime, s.releasesDue-1
	if metric("/memory/classes/total:bytes")-metric("/memory/classes/heap/released:bytes") > smallHeap {
		s.waiters, s.subscribers = s.waiters.shrunk(), s.subscribers.shrunk()
		go debug.FreeOSMemory()
	}
}

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// rest skips the ticks that would have nothing to do while no client is active.
// Each would also wake the Go runtime's monitor thread about sixty times.
func (s *server) rest() {
	wait := releaseEvery
	if next := s.store.NextSweep(); next != store.NoDeadline {
		wait = time.Duration(min(next-s.store.Now(), wait.Milliseconds())) * time.Millisecond
	}
	if s.config.IdleTimeout > 0 && len(s.clients) > 0 {
		wait = min(wait, s.config.IdleTimeout/10)
	}
	if s.resting = wait > s.period && s.uptime-s.lastActive > s.period; s.resting {
		s.loop.ResetTimeEvent(s.cron, wait)
	}
}

func (s *server) noteActivity() {
	s.lastActive, s.releasesDue = s.uptime, 2
	if s.resting {
		s.resting = false
		s.loop.ResetTimeEvent(s.cron, s.period)
	}
}
