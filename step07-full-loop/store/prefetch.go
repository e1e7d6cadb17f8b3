// This file is optional reading: it makes lookups faster, and changes no result.

package store

import "iter"

const (
	// prefetchFrom is about where the keys stop fitting in a core's own cache.
	prefetchFrom = 10_000
	maxPrefetch  = 16
)

// Prefetch brings the first few of keys into the processor's cache. It changes
// nothing, and only makes the lookups that follow faster.
//
// A lookup that misses the cache waits for memory twice, and the next one does not
// start until it is done. But a processor can wait for many reads at once, if they
// are close together and none depends on another. So read all the slots in one
// tight loop, then all their data in another: two waits for the whole batch.
func (s *Store) Prefetch(keys [][]byte) {
	if s.keys < prefetchFrom || len(keys) < 2 {
		return
	}
	type probe struct {
		shard *shard
		hash  uint32
	}
	probes := make([]probe, 0, maxPrefetch)
	for _, key := range keys[:min(len(keys), maxPrefetch)] {
		if sh, hash := s.locate(key); sh.used > 0 {
			probes = append(probes, probe{sh, hash})
		}
	}
	var sum uint32
	for _, p := range probes {
		sum += p.shard.slots[p.shard.home(p.hash)].hash
	}
	for _, p := range probes {
		sh := p.shard
		for i := sh.home(p.hash); sh.slots[i].hash != 0; i = sh.next(i) {
			if slot := sh.slots[i]; slot.hash == p.hash && slot.at >= 0 {
				sum += uint32(sh.pages[slot.at/pageSize][slot.at%pageSize])
				break
			}
		}
	}
	s.prefetched = sum
}

// Prefetching ranges over keys, and prefetches each few before it reaches them.
func (s *Store) Prefetching(keys [][]byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, key := range keys {
			if i%maxPrefetch == 0 {
				s.Prefetch(keys[i:])
			}
			if !yield(key) {
				return
			}
		}
	}
}
