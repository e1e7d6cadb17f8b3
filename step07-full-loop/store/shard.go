package store

import (
	"bytes"
	"math/rand/v2"
)

// A shard is a hash table with linear probing: a key lives in the first free
// slot at or after the one its hash picks. Its size is a power of two.
//
// The garbage collector has to follow every pointer, and takes time from the loop
// to do it. So slots hold none, and short keys and values share one slice.
type shard struct {
	slots  []slot
	packed []byte  // for each short string: two lengths, the key, the value
	boxed  []entry // everything else
	used   int     // slots
	limit  int     // of used
	wasted int     // bytes of packed and boxed that no slot refers to
	// No key here expires before soonest, so until then Sweep need not look.
	// NoDeadline means that none expires at all.
	soonest int64
}

type slot struct {
	hash     uint32 // zero only in an empty slot
	at       int32  // an index in packed; if negative, ^at is one in boxed
	deadline int64
}

// An entry is a key with its string or its list.
type entry struct {
	key, value []byte
	list       *List
}

const (
	minSlots  = 8
	maxPacked = 255 // a length must fit in a byte
	entrySize = 56
)

// home returns the slot that hash picks, and next the one after slot i.
func (sh *shard) home(hash uint32) int { return int(hash) & (len(sh.slots) - 1) }
func (sh *shard) next(i int) int       { return (i + 1) & (len(sh.slots) - 1) }

// find returns the index of key's slot, or -1.
func (sh *shard) find(key []byte, hash uint32) int {
	if sh.used == 0 {
		return -1
	}
	for i := sh.home(hash); sh.slots[i].hash != 0; i = sh.next(i) {
		if sh.slots[i].hash == hash && bytes.Equal(sh.key(i), key) {
			return i
		}
	}
	return -1
}

func (sh *shard) key(i int) []byte {
	at := int(sh.slots[i].at)
	if at < 0 {
		return sh.boxed[^at].key
	}
	end := at + 2 + int(sh.packed[at])
	return sh.packed[at+2 : end : end]
}

// value returns slot i's string or its list.
func (sh *shard) value(i int) ([]byte, *List) {
	at := int(sh.slots[i].at)
	if at < 0 {
		return sh.boxed[^at].value, sh.boxed[^at].list
	}
	start := at + 2 + int(sh.packed[at])
	end := start + int(sh.packed[at+1])
	return sh.packed[start:end:end], nil
}

// save copies an entry into the shard, but for a Large value, and says where.
func (sh *shard) save(key, value []byte, list *List) (at int32) {
	if list == nil && max(len(key), len(value)) <= maxPacked {
		at = int32(len(sh.packed))
		sh.packed = append(append(append(sh.packed, byte(len(key)), byte(len(value))), key...), value...)
		return at
	}
	e := entry{value: value, list: list}
	if len(value) < Large { // one allocation for both
		both := bytes.Join([][]byte{key, value}, nil)
		e.key, e.value = both[:len(key):len(key)], both[len(key):]
	} else {
		e.key = bytes.Clone(key)
	}
	sh.boxed = append(sh.boxed, e)
	return ^int32(len(sh.boxed) - 1)
}

// release lets go of what slot i refers to.
func (sh *shard) release(i int) {
	if at := sh.slots[i].at; at < 0 {
		sh.boxed[^at] = entry{}
		sh.wasted += entrySize
	} else {
		sh.wasted += 2 + int(sh.packed[at]) + int(sh.packed[at+1])
	}
}

// place puts s in a free slot, and returns which.
func (sh *shard) place(s slot) int {
	i := sh.home(s.hash)
	for sh.slots[i].hash != 0 {
		i = sh.next(i)
	}
	sh.slots[i] = s
	sh.used++
	return i
}

// remove empties a slot. As find stops at a gap, the keys that had to step over
// this slot are moved back to close it.
func (sh *shard) remove(gap int) {
	sh.release(gap)
	mask := len(sh.slots) - 1
	for i := sh.next(gap); sh.slots[i].hash != 0; i = sh.next(i) {
		if fromHome := (i - sh.home(sh.slots[i].hash)) & mask; fromHome >= (i-gap)&mask {
			sh.slots[gap], gap = sh.slots[i], i
		}
	}
	sh.slots[gap] = slot{}
	sh.used--
}

// tidy rebuilds the shard if it is nearly full, mostly empty, or wasteful.
func (sh *shard) tidy() {
	size := max(len(sh.slots), minSlots)
	if sh.used > sh.limit {
		size *= 2
	}
	for size > minSlots && sh.used < size/8 {
		size /= 2
	}
	if size == len(sh.slots) && sh.wasted < 1024+(len(sh.packed)+entrySize*len(sh.boxed))/4 {
		return
	}
	old := *sh
	*sh = shard{
		slots:  make([]slot, size),
		packed: make([]byte, 0, max(len(old.packed)-old.wasted, 0)*5/4),
		// Shards fill at the same rate. Random limits keep them from all growing at once.
		limit:   max(size*5/8+rand.IntN(size/4)-1, old.used),
		soonest: old.soonest,
	}
	for i, s := range old.slots {
		if s.hash == 0 {
			continue
		} else if s.at < 0 {
			sh.boxed = append(sh.boxed, old.boxed[^s.at])
			s.at = ^int32(len(sh.boxed) - 1)
		} else {
			value, _ := old.value(i)
			s.at = sh.save(old.key(i), value, nil)
		}
		sh.place(s)
	}
}
