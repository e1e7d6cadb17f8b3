package store

import (
	"iter"
	"slices"
)

// An End is one end of a list.
type End int

// The ends, under the names that LPUSH and RPUSH give them.
const (
	Left End = iota
	Right
)

// A List is a chain of small blocks, so a push never moves more than one block.
// A list in the store is never empty: popping its last element deletes the key.
type List struct {
	ends  [2]*block // by End
	short short     // in place of the blocks
	size  int
}

// A block holds a few elements side by side, or one of any size.
type block struct {
	data   []byte
	sizes  []uint16
	popped int       // bytes since the last copy; their memory may still be held
	next   [2]*block // towards each End
}

func (b *block) bytes() int { return len(b.data) + 2*len(b.sizes) }

const blockSize = 4 << 10

// List returns the list at key, for reading until the next write to the store.
// It is nil if there is no such key.
func (s *Store) List(key []byte) (*List, error) {
	packed, list, err := s.findList(key)
	if list == isShort {
		list = &List{short: packed, size: packed.len()}
	}
	return list, err
}

func (s *Store) findList(key []byte) (short, *List, error) {
	value, list, found := s.find(key)
	if found && list == nil {
		return nil, nil, ErrWrongType
	}
	return value, list, nil
}

// Push adds values, one by one, at an end of the list at key, which it creates
// if need be. It returns the new length.
func (s *Store) Push(key []byte, end End, values ...[]byte) (int, error) {
	values = slices.Clone(values)
	for i := range values {
		values[i] = cloneIfLarge(values[i])
	}
	return s.PushShared(key, end, values...)
}

// PushShared is Push for values that the caller will never change if they are [Large].
func (s *Store) PushShared(key []byte, end End, values ...[]byte) (int, error) {
	packed, list, err := s.findList(key)
	if err != nil || list == nil && len(values) == 0 {
		return 0, err
	} else if list == nil || list == isShort {
		if longer, ok := append(short(s.scratch[:0]), packed...).push(end, values); ok {
			s.put(key, longer, isShort, KeepDeadline)
			return longer.len(), nil
		}
		list = new(List)
		for _, value := range packed.all() {
			list.push(Right, value)
		}
		s.put(key, nil, list, KeepDeadline)
	}
	for _, value := range values {
		list.push(end, value)
	}
	return list.Len(), nil
}

// Pop removes an element from an end of the list at key, if there is such a list.
func (s *Store) Pop(key []byte, end End) (value string, found bool, err error) {
	element, found, err := s.PopShared(key, end)
	return string(element), found, err
}

// PopShared is Pop without the copy.
func (s *Store) PopShared(key []byte, end End) (value []byte, found bool, err error) {
	err = s.PopMany(key, end, 1, func(element []byte) { value, found = element, true })
	return value, found, err
}

// PopMany is PopShared for up to count elements. It gives them to each, which must
// not use the store.
func (s *Store) PopMany(key []byte, end End, count int, each func([]byte)) error {
	packed, list, err := s.findList(key)
	if list == nil {
		return err
	}
	for value := []byte(nil); count > 0 && len(packed)+list.size > 0; count-- {
		if list == isShort {
			value, packed = packed.pop(end)
		} else {
			value = list.pop(end)
		}
		each(value)
	}
	if list != isShort {
		packed = list.pack(s.scratch[:0])
	}
	if len(packed) > 0 {
		s.put(key, packed, isShort, KeepDeadline)
	} else if list.size == 0 {
		s.Delete(key)
	}
	return nil
}

// Len returns the number of elements. A nil List has none.
func (l *List) Len() int {
	if l == nil {
		return 0
	}
	return l.size
}

// At returns the element i places from the left, for 0 <= i < Len.
func (l *List) At(i int) string { return string(slices.Collect(l.Range(i, i))[0]) }

// Range yields the elements from first to last, for 0 <= first <= last < Len.
// It finds the first by walking the blocks from the nearer end.
func (l *List) Range(first, last int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, value := range l.short.all() {
			if i >= first && (!yield(value) || i == last) {
				return
			}
		}
		b, index := l.ends[Left], 0 // of b's first element
		if first > l.size/2 {
			b = l.ends[Right]
			for index = l.size - len(b.sizes); index > first; index -= len(b.sizes) {
				b = b.next[Left]
			}
		}
		for ; index+len(b.sizes) <= first; b = b.next[Right] {
			index += len(b.sizes)
		}
		for ; index <= last; b = b.next[Right] {
			for i, start := 0, 0; i < len(b.sizes) && index <= last; i, index = i+1, index+1 {
				stop := start + b.size(i)
				if index >= first && !yield(b.data[start:stop:stop]) {
					return
				}
				start = stop
			}
		}
	}
}

func (b *block) size(i int) int {
	if len(b.sizes) == 1 { // it may be too large for a uint16
		return len(b.data)
	}
	return int(b.sizes[i])
}

func (l *List) push(end End, value []byte) {
	b := l.ends[end]
	if b == nil || b.bytes()+len(value) > blockSize {
		full := b
		if b = new(block); full != nil && l.size > 4*len(full.sizes) && len(full.sizes) > 1 {
			// The list is long, so expect another block like the last, and save growing it.
			b.data, b.sizes = roomy([]byte(nil), len(full.data)), roomy([]uint16(nil), len(full.sizes))
		}
		if b.next[1-end] = l.ends[end]; l.size == 0 {
			l.ends[1-end] = b
		} else {
			l.ends[end].next[end] = b
		}
		l.ends[end] = b
	}
	if len(value) >= Large {
		b.data = value
	} else { // at index 0 for Left, and after the last for Right
		b.data = slices.Insert(roomy(b.data, len(value)), int(end)*len(b.data), value...)
	}
	b.sizes = slices.Insert(roomy(b.sizes, 1), int(end)*len(b.sizes), uint16(len(value)))
	l.size++
}

// roomy is [slices.Grow], but leaves an eighth spare, where that may leave half.
func roomy[T byte | uint16](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return append(slices.Grow([]T(nil), len(s)+len(s)/8+n), s...)
}

func (l *List) pop(end End) (value []byte) {
	b := l.ends[end]
	if end == Left {
		cut := b.size(0)
		value, b.data, b.sizes = b.data[:cut:cut], b.data[cut:], b.sizes[1:]
	} else {
		cut := len(b.data) - b.size(len(b.sizes)-1)
		value, b.data, b.sizes = b.data[cut:], b.data[:cut], b.sizes[:len(b.sizes)-1]
	}
	if l.size--; len(b.sizes) == 0 && l.size > 0 {
		l.ends[end] = b.next[1-end]
		l.ends[end].next[end] = nil
	} else if b.popped += len(value) + 2; b.popped > b.bytes()+maxShort {
		b.data, b.sizes, b.popped = slices.Clone(b.data), slices.Clone(b.sizes), 0
	}
	return value
}
