package store

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
)

// A shard is a hash table with linear probing: a key lives in the first free
// slot at or after the one its hash picks. Its size is a power of two.
//
// The garbage collector has to follow every pointer, and takes time from the loop
// to do it. So slots hold none, and short keys and values are packed into pages.
type shard struct {
	slots  []slot
	pages  [][]byte // for each short value: two lengths, the key, the value
	boxed  []entry  // everything else
	used   int      // slots
	limit  int      // of used
	saved  int      // bytes in pages and boxed
	wasted int      // of those, the bytes that no slot refers to
	// No key here expires before soonest, so until then Sweep need not look.
	// NoDeadline means that none expires at all.
	soonest int64
}

type slot struct {
	hash     uint32 // zero only in an empty slot
	at       int32  // an offset in pages; if negative, ^at is an index in boxed
	deadline int64
}

// An entry is a key with its string or its list.
type entry struct {
	key, value []byte
	list       *List
}

const (
	minSlots    = 8
	pageSize    = 16 << 10
	maxPacked   = 1 << 10 // bytes of key and value together
	lengthsSize = 4
	listBit     = 1 << 15 // in a key's length: the value is a short list
	entrySize   = 56
	slotSize    = 16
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
	at := sh.slots[i].at
	if at < 0 {
		return sh.boxed[^at].key
	}
	key, _, _ := sh.unpack(at)
	return key
}

// value returns slot i's string or its list.
func (sh *shard) value(i int) ([]byte, *List) {
	at := sh.slots[i].at
	if at < 0 {
		return sh.boxed[^at].value, sh.boxed[^at].list
	}
	_, value, list := sh.unpack(at)
	return value, list
}

// save copies an entry into the shard, but for a Large value, and says where.
func (sh *shard) save(key, value []byte, list *List) (at int32) {
	if (list == nil || list == isShort) && len(key)+len(value) <= maxPacked {
		return sh.pack(key, value, list)
	} else if len(value) < Large {
		value = append([]byte{}, value...)
	}
	return sh.box(entry{bytes.Clone(key), value, list})
}

func (sh *shard) pack(key, value []byte, list *List) (at int32) {
	size, last := lengthsSize+len(key)+len(value), len(sh.pages)-1
	if last < 0 {
		sh.pages, last = [][]byte{nil}, 0 // the first page starts small
	} else if len(sh.pages[last])+size > pageSize {
		sh.pages, last = append(sh.pages, make([]byte, 0, pageSize)), last+1
	}
	at = int32(last*pageSize + len(sh.pages[last]))
	first := uint16(len(key))
	if list == isShort {
		first |= listBit
	}
	page := binary.LittleEndian.AppendUint16(sh.pages[last], first)
	page = binary.LittleEndian.AppendUint16(page, uint16(len(value)))
	sh.pages[last] = append(append(page, key...), value...)
	sh.saved += size
	return at
}

func (sh *shard) unpack(at int32) (key, value []byte, list *List) {
	data := sh.pages[at/pageSize][at%pageSize:]
	first := binary.LittleEndian.Uint16(data)
	if first&listBit != 0 {
		list = isShort
	}
	cut := lengthsSize + int(first&^listBit)
	end := cut + int(binary.LittleEndian.Uint16(data[2:]))
	return data[lengthsSize:cut:cut], data[cut:end:end], list
}

func (sh *shard) box(e entry) (at int32) {
	sh.boxed = append(sh.boxed, e)
	sh.saved += entrySize
	return ^int32(len(sh.boxed) - 1)
}

// release lets go of what slot i refers to.
func (sh *shard) release(i int) {
	if at := sh.slots[i].at; at < 0 {
		sh.boxed[^at] = entry{}
		sh.wasted += entrySize
	} else {
		key, value, _ := sh.unpack(at)
		sh.wasted += lengthsSize + len(key) + len(value)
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

// A shard is wasteful when one byte in this many is dead. One that is shrinking may
// waste more: its memory does not grow meanwhile, and it is copied a third as much.
const growing, shrinking = 4, 2

// tidy resizes a shard that is nearly full or mostly empty, and compacts a wasteful one.
// It returns about how many bytes it has copied.
func (sh *shard) tidy(oneIn int) (moved int) {
	size := max(len(sh.slots), minSlots)
	if sh.used > sh.limit {
		size *= 2
	}
	for size > minSlots && sh.used < size/8 {
		size /= 2
	}
	if size != len(sh.slots) {
		sh.resize(size)
		moved = sh.used * slotSize
	}
	if sh.wasted > 1024+sh.saved/oneIn {
		sh.compact()
		moved += sh.saved
	}
	return moved
}

func (sh *shard) resize(size int) {
	old := sh.slots
	// Shards fill at the same rate. Random limits keep them from all growing at once.
	sh.slots, sh.used, sh.limit = make([]slot, size), 0, size*5/8+rand.IntN(size/4)-1
	for _, s := range old {
		if s.hash != 0 {
			sh.place(s)
		}
	}
}

func (sh *shard) compact() {
	old := *sh
	sh.pages, sh.boxed, sh.saved, sh.wasted = nil, nil, 0, 0
	for i, s := range sh.slots {
		if s.at < 0 {
			sh.slots[i].at = sh.box(old.boxed[^s.at])
		} else if s.hash != 0 {
			sh.slots[i].at = sh.pack(old.unpack(s.at))
		}
	}
}
