package store

// Two values that stand in for a deadline.
const (
	NoDeadline   int64 = 0  // the key never expires
	KeepDeadline int64 = -1 // Set leaves the key's deadline as it is
)

// SetNow tells the store the time. Like deadlines, it is in milliseconds since
// 1970. The store never reads a clock, so its tests never sleep, and no key can
// expire half-way through a transaction.
func (s *Store) SetNow(now int64) { s.now = now }

// Now returns the time last given to SetNow.
func (s *Store) Now() int64 { return s.now }

// Deadline returns when key expires, or NoDeadline, and whether key exists.
func (s *Store) Deadline(key []byte) (deadline int64, found bool) {
	if sh, i, _ := s.lookup(key); i >= 0 {
		return sh.slots[i].deadline, true
	}
	return NoDeadline, false
}

// SetDeadline gives key, if it exists, a new deadline or NoDeadline.
func (s *Store) SetDeadline(key []byte, deadline int64) {
	if sh, i, _ := s.lookup(key); i >= 0 {
		s.setDeadline(sh, i, deadline)
	}
}

// NextSweep returns a time before which Sweep will find nothing, or NoDeadline.
func (s *Store) NextSweep() (deadline int64) {
	for i := 0; i < shardCount && s.expiring > 0; i++ {
		deadline = sooner(deadline, s.shards[i].soonest)
	}
	return deadline
}

// Sweep removes expired keys that nobody has asked for, one shard per call, so
// that the caller can stop when its time is up. It returns how many keys it
// looked at, which is zero when there is nothing to do, and how many it removed.
func (s *Store) Sweep() (seen, removed int) {
	for range shardCount {
		sh := &s.shards[s.nextToSweep]
		s.nextToSweep = (s.nextToSweep + 1) % shardCount
		if s.isPast(sh.soonest) {
			before := sh.used
			s.sweepShard(sh)
			return max(before, 1), before - sh.used
		}
	}
	return 0, 0
}

func (s *Store) sweepShard(sh *shard) {
	sh.soonest = NoDeadline
	for i := range sh.slots {
		// A removal may move another key into this slot.
		for s.isPast(sh.slots[i].deadline) {
			value, list := sh.value(i)
			s.swept += int64(len(value) + list.Len())
			s.remove(sh, i)
			s.expired++
		}
		sh.soonest = sooner(sh.soonest, sh.slots[i].deadline)
	}
	sh.tidy(shrinking) // its caller watches the clock
}

// ExpiryStats are figures about deadlines. INFO gives most of them.
type ExpiryStats struct {
	Expiring   int   // keys that have a deadline
	AverageTTL int64 // of those keys, in milliseconds
	Expired    int64 // keys ever removed for being past their deadline
	Swept      int64 // bytes of the strings that Sweep has removed, and elements of the lists
}

// ExpiryStats returns the current figures.
func (s *Store) ExpiryStats() ExpiryStats {
	stats := ExpiryStats{Expiring: s.expiring, Expired: s.expired, Swept: s.swept}
	if s.expiring > 0 {
		stats.AverageTTL = int64(max(0, s.deadlineSum/float64(s.expiring)-float64(s.now)))
	}
	return stats
}

// setDeadline is where every deadline changes, so the totals are kept here.
func (s *Store) setDeadline(sh *shard, i int, deadline int64) {
	old := sh.slots[i].deadline
	if deadline == old || deadline == KeepDeadline {
		return
	}
	sh.slots[i].deadline, sh.soonest = deadline, sooner(sh.soonest, deadline)
	s.deadlineSum += float64(deadline) - float64(old)
	if old == NoDeadline {
		s.expiring++
	} else if deadline == NoDeadline {
		s.expiring--
	}
	if s.expiring == 0 {
		s.deadlineSum = 0 // sheds rounding errors
	}
}

func (s *Store) isPast(deadline int64) bool {
	return deadline != NoDeadline && deadline < s.now
}

func sooner(a, b int64) int64 {
	if a == NoDeadline || b != NoDeadline && b < a {
		return b
	}
	return a
}
