// This file is optional reading: it saves memory, and changes no result.

package store

import (
	"iter"
	"slices"
)

// A short list is stored as a string is, because a chain of blocks costs about
// 200 bytes however little it holds. Each element follows a byte with its length.
type short []byte

const maxShort = 256 // bytes

// isShort stands for the list of a key whose value is a short.
var isShort = new(List)

func (s short) all() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i, rest := 0, s; len(rest) > 0; i++ {
			stop := 1 + int(rest[0])
			if !yield(i, rest[1:stop:stop]) {
				return
			}
			rest = rest[stop:]
		}
	}
}

func (s short) len() (n int) {
	for range s.all() {
		n++
	}
	return n
}

// push reports false if the list would be too long.
func (s short) push(end End, values [][]byte) (_ short, ok bool) {
	for _, value := range values {
		if len(s)+1+len(value) > maxShort {
			return nil, false
		}
		at := int(end) * len(s)
		s = slices.Insert(slices.Insert(s, at, value...), at, byte(len(value)))
	}
	return s, true
}

func (s short) pop(end End) (value []byte, rest short) {
	for _, value = range s.all() {
		if end == Left {
			return value, s[1+len(value):]
		}
	}
	return value, s[:len(s)-1-len(value)]
}

// pack returns a list as a short once it has shrunk to half that size, and otherwise
// nothing. The margin keeps a list from changing its form at every push and pop.
func (l *List) pack(s short) short {
	if b := l.ends[Left]; l.size > 0 && b == l.ends[Right] && b.bytes() <= maxShort/2 {
		for value := range l.Range(0, l.size-1) {
			s = append(append(s, byte(len(value))), value...)
		}
	}
	return s
}
