package store

import "bytes"

// A slot holds one key. The key and its value share an allocation, so a lookup
// waits for memory twice: for the slot and for the data. A Go map of strings to
// entries waits four times, and with many keys that waiting is most of a GET.
type slot struct {
	data   []byte // the key, then a string's value
	hash   uint32 // zero only in an empty slot
	keyLen uint32
}

func (s *slot) key() []byte   { return s.data[:s.keyLen:s.keyLen] }
func (s *slot) value() []byte { return s.data[s.keyLen:] }

// An extra holds what most keys lack.
type extra struct {
	deadline int64
	list     *List
}

// A shard is a hash table with linear probing: a key lives in the first free
// slot at or after the one its hash picks. Its size is a power of two.
type shard struct {
	slots  []slot
	extras []extra // parallel to slots; nil until some key needs one
	used   int
	// No key here expires before soonest, so until then Sweep need not look.
	// NoDeadline means that none expires at all.
	soonest int64
}

const minSlots = 8

// home returns the slot that hash picks, and next the one after slot i.
func (sh *shard) home(hash uint32) int { return int(hash) & (len(sh.slots) - 1) }
func (sh *shard) next(i int) int       { return (i + 1) & (len(sh.slots) - 1) }

// find returns the index of key's slot, or -1.
func (sh *shard) find(key []byte, hash uint32) int {
	if sh.used == 0 {
		return -1
	}
	for i := sh.home(hash); sh.slots[i].hash != 0; i = sh.next(i) {
		if sh.slots[i].hash == hash && bytes.Equal(sh.slots[i].key(), key) {
			return i
		}
	}
	return -1
}

// insert adds a key that is not there yet, and returns its index.
func (sh *shard) insert(s slot) int {
	if sh.used >= len(sh.slots)*3/4 {
		sh.resize(max(2*len(sh.slots), minSlots))
	}
	sh.used++
	return sh.place(s)
}

func (sh *shard) place(s slot) int {
	i := sh.home(s.hash)
	for sh.slots[i].hash != 0 {
		i = sh.next(i)
	}
	sh.slots[i] = s
	return i
}

// remove empties a slot. As find stops at a gap, the keys that had to step over
// this slot are moved back to close it.
func (sh *shard) remove(gap int) {
	mask := len(sh.slots) - 1
	for i := sh.next(gap); sh.slots[i].hash != 0; i = sh.next(i) {
		fromHome, fromGap := (i-sh.home(sh.slots[i].hash))&mask, (i-gap)&mask
		if fromHome >= fromGap {
			sh.slots[gap] = sh.slots[i]
			sh.setExtra(gap, sh.extra(i))
			gap = i
		}
	}
	sh.slots[gap] = slot{}
	sh.setExtra(gap, extra{})
	sh.used--
}

// shrink gives memory back once most of the keys have gone.
func (sh *shard) shrink() {
	size := len(sh.slots)
	for size > minSlots && sh.used < size/8 {
		size /= 2
	}
	if size < len(sh.slots) {
		sh.resize(size)
	}
}

func (sh *shard) resize(size int) {
	old := *sh
	sh.slots, sh.extras = make([]slot, size), nil
	for i, s := range old.slots {
		if s.hash != 0 {
			sh.setExtra(sh.place(s), old.extra(i))
		}
	}
}

func (sh *shard) extra(i int) extra {
	if sh.extras == nil {
		return extra{}
	}
	return sh.extras[i]
}

func (sh *shard) setExtra(i int, e extra) {
	if sh.extras == nil {
		if e == (extra{}) {
			return
		}
		sh.extras = make([]extra, len(sh.slots))
	}
	sh.extras[i] = e
}
