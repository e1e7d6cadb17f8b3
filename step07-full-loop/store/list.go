package store

// An End is one end of a list.
type End int

// The ends, under the names that LPUSH and RPUSH give them.
const (
	Left End = iota
	Right
)

// A List is a ring of strings, so both ends and any index are reached in O(1).
// A list in the store is never empty: popping its last element deletes the key.
type List struct {
	ring        []string // its length is a power of two
	first, size int
}

const minRing = 4

// List returns the list at key, for reading. It is nil if there is no such key.
func (s *Store) List(key []byte) (*List, error) {
	sh, i, _ := s.lookup(key)
	if i < 0 {
		return nil, nil
	}
	if list := sh.extra(i).list; list != nil {
		return list, nil
	}
	return nil, ErrWrongType
}

// Push adds values, one by one, at an end of the list at key, which it creates
// if need be. It returns the new length.
func (s *Store) Push(key []byte, end End, values ...[]byte) (int, error) {
	sh, i, hash := s.lookup(key)
	if i < 0 {
		if len(values) == 0 {
			return 0, nil
		}
		i = s.insert(sh, hash, key, nil)
		s.setExtra(sh, i, extra{list: new(List)})
	}
	list := sh.extra(i).list
	if list == nil {
		return 0, ErrWrongType
	}
	for _, value := range values {
		list.push(end, string(value))
	}
	return list.size, nil
}

// Pop removes an element from an end of the list at key, if there is such a list.
func (s *Store) Pop(key []byte, end End) (value string, found bool, err error) {
	list, err := s.List(key)
	if list == nil {
		return "", false, err
	}
	value = list.pop(end)
	if list.size == 0 {
		s.Delete(key)
	}
	return value, true, nil
}

// Len returns the number of elements. A nil List has none.
func (l *List) Len() int {
	if l == nil {
		return 0
	}
	return l.size
}

// At returns the element i places from the left, for 0 <= i < Len.
func (l *List) At(i int) string { return l.ring[l.index(i)] }

func (l *List) index(i int) int { return (l.first + i) & (len(l.ring) - 1) }

func (l *List) push(end End, value string) {
	if l.size == len(l.ring) {
		l.resize(max(2*l.size, minRing))
	}
	i := l.index(l.size)
	if end == Left {
		i = l.index(-1)
		l.first = i
	}
	l.ring[i] = value
	l.size++
}

func (l *List) pop(end End) string {
	i := l.index(l.size - 1)
	if end == Left {
		i = l.first
		l.first = l.index(1)
	}
	value := l.ring[i]
	l.ring[i] = ""
	l.size--
	if len(l.ring) > minRing && l.size < len(l.ring)/4 {
		l.resize(len(l.ring) / 2)
	}
	return value
}

func (l *List) resize(capacity int) {
	ring := make([]string, capacity)
	n := copy(ring[:l.size], l.ring[l.first:])
	copy(ring[n:l.size], l.ring)
	l.ring, l.first = ring, 0
}
