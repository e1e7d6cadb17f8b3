// Package store holds the keys: strings and lists, each with an optional
// deadline. It knows nothing of sockets or of the protocol, and it has no locks,
// because only the loop's goroutine uses it.
//
// Methods copy the keys and values that they keep. A []byte that they return is
// the store's own: do not change it, or hold it past the next write.
package store

import (
	"bytes"
	"errors"
	"hash/maphash"
)

// ErrWrongType means that a string was expected and a list found, or the reverse.
var ErrWrongType = errors.New("the key holds the wrong kind of value")

// The keys are spread over many small tables so that no one step, such as
// growing a table or sweeping it, keeps the loop from its clients for long.
const shardCount = 256

// A Store is one database of keys.
type Store struct {
	shards [shardCount]shard
	seed   maphash.Seed // random, so that no client can choose keys that collide
	now    int64

	keys        int
	expiring    int     // keys that have a deadline
	deadlineSum float64 // of those keys
	expired     int64
	nextToSweep int
	prefetched  uint32 // never used, but the compiler drops reads that go nowhere
}

// New returns an empty Store.
func New() *Store { return &Store{seed: maphash.MakeSeed()} }

// Get returns the string at key, and whether there is one. An empty one is not nil.
func (s *Store) Get(key []byte) (value []byte, found bool, err error) {
	sh, i, _ := s.lookup(key)
	if i < 0 {
		return nil, false, nil
	}
	if sh.extra(i).list != nil {
		return nil, false, ErrWrongType
	}
	return sh.slots[i].value(), true, nil
}

// Set stores a string at key, in place of whatever was there. The deadline is a
// time (see [Store.SetNow]), NoDeadline or KeepDeadline.
func (s *Store) Set(key, value []byte, deadline int64) {
	sh, i, hash := s.lookup(key)
	switch {
	case i < 0:
		i = s.insert(sh, hash, key, value)
	case len(value) == len(sh.slots[i].value()):
		copy(sh.slots[i].value(), value)
	default:
		sh.slots[i].data = join(key, value)
	}
	old := sh.extra(i)
	if deadline == KeepDeadline {
		deadline = old.deadline
	}
	if updated := (extra{deadline: deadline}); updated != old {
		s.setExtra(sh, i, updated)
	}
}

// Delete removes key and reports whether it was there.
func (s *Store) Delete(key []byte) bool {
	sh, i, _ := s.lookup(key)
	if i < 0 {
		return false
	}
	s.remove(sh, i)
	sh.shrink()
	return true
}

// Exists reports whether there is a value of any type at key.
func (s *Store) Exists(key []byte) bool {
	_, i, _ := s.lookup(key)
	return i >= 0
}

// Type returns "string", "list" or "none".
func (s *Store) Type(key []byte) string {
	switch sh, i, _ := s.lookup(key); {
	case i < 0:
		return "none"
	case sh.extra(i).list != nil:
		return "list"
	}
	return "string"
}

// Keys returns the keys that [Match] the pattern, in no particular order.
func (s *Store) Keys(pattern []byte) [][]byte {
	var keys [][]byte
	if string(pattern) == "*" {
		keys = make([][]byte, 0, s.keys)
	}
	for n := range s.shards {
		sh := &s.shards[n]
		for i := range sh.slots {
			slot := &sh.slots[i]
			if slot.hash != 0 && !s.isPast(sh.extra(i).deadline) && Match(pattern, slot.key()) {
				keys = append(keys, slot.key())
			}
		}
	}
	return keys
}

// Len returns the number of keys, counting expired ones not yet removed.
func (s *Store) Len() int { return s.keys }

// Flush removes every key. It takes no longer for a million than for one: the
// garbage collector does the freeing, off the loop.
func (s *Store) Flush() {
	*s = Store{seed: s.seed, now: s.now, expired: s.expired}
}

// lookup returns key's shard, its index there or -1, and its hash. Every access
// comes through here, so an expired key is never seen, swept or not.
func (s *Store) lookup(key []byte) (sh *shard, i int, hash uint32) {
	sh, hash = s.locate(key)
	i = sh.find(key, hash)
	if i >= 0 && s.isPast(sh.extra(i).deadline) {
		s.remove(sh, i)
		s.expired++
		i = -1
	}
	return sh, i, hash
}

func (s *Store) locate(key []byte) (sh *shard, hash uint32) {
	sum := maphash.Bytes(s.seed, key)
	return &s.shards[(sum>>32)%shardCount], uint32(sum) | 1<<31 // never zero
}

func (s *Store) insert(sh *shard, hash uint32, key, value []byte) int {
	s.keys++
	return sh.insert(slot{data: join(key, value), hash: hash, keyLen: uint32(len(key))})
}

func (s *Store) remove(sh *shard, i int) {
	s.keys--
	s.setExtra(sh, i, extra{})
	sh.remove(i)
}

// join uses bytes.Join because, unlike make, it does not zero the memory first.
func join(key, value []byte) []byte { return bytes.Join([][]byte{key, value}, nil) }
