// Package store holds the keys: strings and lists, each with an optional
// deadline. It knows nothing of sockets or of the protocol, and it has no locks,
// because only the loop's goroutine uses it.
//
// Methods copy the keys and values that they keep. A []byte that they return is
// the store's own: do not change it, or hold it past the next write. See [Large]
// for the exceptions.
package store

import (
	"bytes"
	"errors"
	"hash/maphash"
	"math"
)

// ErrWrongType means that a string was expected and a list found, or the reverse.
var ErrWrongType = errors.New("the key holds the wrong kind of value")

// The keys are spread over many small tables so that no one step, such as
// growing a table or sweeping it, keeps the loop from its clients for long.
const shardCount = 1024

// Large is the size from which a value is never changed in place, so that it may
// be held for any time. The methods named Shared keep such a value without copying.
const Large = 16 << 10

// A Store is one database of keys.
type Store struct {
	shards [shardCount]shard
	seed   maphash.Seed // random, so that no client can choose keys that collide
	now    int64

	keys           int
	expiring       int     // keys that have a deadline
	deadlineSum    float64 // of those keys
	expired, swept int64
	nextToSweep    int
	moved          int // see Moved
	scratch        [maxShort]byte
	prefetched     uint32 // never used, but the compiler drops reads that go nowhere
}

// New returns an empty Store.
func New() *Store { return &Store{seed: maphash.MakeSeed()} }

// Get returns the string at key, and whether there is one. An empty one is not nil.
func (s *Store) Get(key []byte) (value []byte, found bool, err error) {
	value, list, found := s.find(key)
	if list != nil {
		return nil, false, ErrWrongType
	}
	return value, found, nil
}

// Set stores a string at key, in place of whatever was there. The deadline is a
// time (see [Store.SetNow]), NoDeadline or KeepDeadline.
func (s *Store) Set(key, value []byte, deadline int64) {
	s.SetShared(key, cloneIfLarge(value), deadline)
}

// SetShared is Set for a value that the caller will never change if it is [Large].
func (s *Store) SetShared(key, value []byte, deadline int64) { s.put(key, value, nil, deadline) }

func (s *Store) put(key, value []byte, list *List, deadline int64) {
	sh, i, hash := s.lookup(key)
	if i < 0 {
		s.moved += sh.tidy(growing)
		s.keys++
		s.setDeadline(sh, sh.place(slot{hash: hash, at: sh.save(key, value, list)}), deadline)
		return
	}
	s.setDeadline(sh, i, deadline)
	if old, oldList := sh.value(i); oldList == list && len(old) == len(value) && len(old) < Large {
		copy(old, value)
		return
	}
	sh.release(i)
	sh.slots[i].at = sh.save(key, value, list)
	s.moved += sh.tidy(growing)
}

// Delete removes key and reports whether it was there.
func (s *Store) Delete(key []byte) bool {
	sh, i, _ := s.lookup(key)
	if i < 0 {
		return false
	}
	s.remove(sh, i)
	s.moved += sh.tidy(shrinking)
	return true
}

// Exists reports whether there is a value of any type at key.
func (s *Store) Exists(key []byte) bool {
	_, i, _ := s.lookup(key)
	return i >= 0
}

// Type returns "string", "list" or "none".
func (s *Store) Type(key []byte) string {
	if _, list, found := s.find(key); !found {
		return "none"
	} else if list != nil {
		return "list"
	}
	return "string"
}

// Keys returns the keys that [Match] the pattern, in no particular order.
func (s *Store) Keys(pattern []byte) [][]byte {
	keys, _ := s.Scan(0, math.MaxInt64, pattern)
	return keys
}

// Scan is Keys in parts. It looks at count keys or more, and returns the cursor
// for the next call. The first cursor and the last are zero. A cursor is the number
// of a shard, and a key never changes shards, so none is missed or repeated.
func (s *Store) Scan(cursor uint64, count int64, pattern []byte) (keys [][]byte, next uint64) {
	if string(pattern) == "*" { // growing a list of millions would take longer than filling it
		keys = make([][]byte, 0, min(count, int64(s.keys)))
	}
	for ; cursor < shardCount; cursor++ {
		if count <= 0 {
			return keys, cursor
		}
		sh := &s.shards[cursor]
		count -= int64(sh.used)
		for i, slot := range sh.slots {
			if slot.hash != 0 && !s.isPast(slot.deadline) && Match(pattern, sh.key(i)) {
				keys = append(keys, sh.key(i))
			}
		}
	}
	return keys, 0
}

// Len returns the number of keys, counting expired ones not yet removed.
func (s *Store) Len() int { return s.keys }

// Boxed returns about how many keys have pointers for the garbage collector to
// follow: those of long lists and strings.
func (s *Store) Boxed() (count int) {
	for i := range s.shards {
		count += len(s.shards[i].boxed)
	}
	return count
}

// Moved returns how many bytes have been copied to tidy the shards since it was
// last called. Shards need that at about the same time, so it comes in bursts.
func (s *Store) Moved() (bytes int) {
	bytes, s.moved = s.moved, 0
	return bytes
}

// Flush removes every key. It takes no longer for a million than for one: the
// garbage collector does the freeing, off the loop.
func (s *Store) Flush() {
	*s = Store{seed: s.seed, now: s.now, expired: s.expired}
}

// find returns the string or the list at key.
func (s *Store) find(key []byte) (value []byte, list *List, found bool) {
	sh, i, _ := s.lookup(key)
	if i >= 0 {
		value, list = sh.value(i)
	}
	return value, list, i >= 0
}

// lookup returns key's shard, its index there or -1, and its hash. Every access
// comes through here, so an expired key is never seen, swept or not.
func (s *Store) lookup(key []byte) (sh *shard, i int, hash uint32) {
	sh, hash = s.locate(key)
	i = sh.find(key, hash)
	if i >= 0 && s.isPast(sh.slots[i].deadline) {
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

func (s *Store) remove(sh *shard, i int) {
	s.keys--
	s.setDeadline(sh, i, NoDeadline)
	sh.remove(i)
}

func cloneIfLarge(value []byte) []byte {
	if len(value) >= Large {
		return bytes.Clone(value)
	}
	return value
}
