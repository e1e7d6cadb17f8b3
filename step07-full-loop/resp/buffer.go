package resp

import (
	"math/bits"
	"sync"
)

const (
	minBlock = 256
	maxBlock = 64 << 10 // a block doubles up to this size; then another is added
)

// pools[n] holds spare memory of 1<<n bytes. Keeping the sizes apart stops a
// client with three bytes to store from holding a block of 64 KiB.
var pools [bits.UintSize]sync.Pool

type block struct {
	data     []byte
	borrowed *[]byte // the pool's memory that holds data; nil if data is shared
}

// A Buffer is a queue of bytes, kept as a list of blocks, so that growing never
// copies more than one block. It borrows them from a pool and gives each back when
// it is empty, so a busy connection allocates nothing and an idle one costs nothing.
//
// The zero value is an empty Buffer. Do not copy one that is in use.
type Buffer struct {
	full     []block
	fullSize int   // bytes in those
	shared   int   // of those, the bytes that were not copied
	last     block // the one being filled
}

// Len returns the number of bytes queued.
func (b *Buffer) Len() int { return b.fullSize + len(b.last.data) }

// Footprint returns about how much memory they take, not counting what is shared.
func (b *Buffer) Footprint() int { return b.Len() - b.shared + len(b.full)*minBlock }

// Front appends to blocks the first n bytes, or as many as there are, in at most
// 1,024 blocks, the limit for one system call. They are valid until the next change.
func (b *Buffer) Front(blocks [][]byte, n int) [][]byte {
	for _, block := range b.full {
		blocks, n = append(blocks, block.data[:min(n, len(block.data))]), n-len(block.data)
		if n <= 0 || len(blocks) == 1024 {
			return blocks
		}
	}
	return append(blocks, b.last.data[:min(n, len(b.last.data))])
}

// Bytes returns the queued bytes, which are valid until the Buffer next changes.
// If there are several blocks, it has to copy them.
func (b *Buffer) Bytes() []byte {
	if len(b.full) == 0 {
		return b.last.data
	}
	all := make([]byte, 0, b.Len())
	for _, block := range b.full {
		all = append(all, block.data...)
	}
	return append(all, b.last.data...)
}

// Append copies data to the back.
func (b *Buffer) Append(data []byte) {
	n := min(len(data), cap(b.last.data)-len(b.last.data))
	b.last.data = append(b.last.data, data[:n]...)
	b.reserve(len(data) - n)
	b.last.data = append(b.last.data, data[n:]...)
}

// Share adds data at the back without copying it, so it must never change.
func (b *Buffer) Share(data []byte) {
	b.seal()
	b.fullSize += len(data)
	b.shared += len(data)
	if n := len(b.full); n > 0 && isNextTo(b.full[n-1].data, data) {
		b.full[n-1].data = b.full[n-1].data[:len(b.full[n-1].data)+len(data)]
	} else {
		b.full = append(b.full, block{data: data})
	}
}

// isNextTo reports whether b starts where a ends, in the same array.
func isNextTo(a, b []byte) bool {
	after := a[len(a):cap(a)]
	return len(b) > 0 && len(b) <= len(after) && &after[0] == &b[0]
}

// Consume removes n bytes from the front.
func (b *Buffer) Consume(n int) {
	for len(b.full) > 0 {
		first := &b.full[0]
		taken := min(n, len(first.data))
		first.data, b.fullSize, n = first.data[taken:], b.fullSize-taken, n-taken
		if first.borrowed == nil {
			b.shared -= taken
		}
		if len(first.data) > 0 {
			return
		}
		first.release()
		b.full = b.full[1:]
	}
	if b.last.data = b.last.data[n:]; len(b.last.data) == 0 {
		b.Reset()
	}
}

// Reset empties the Buffer.
func (b *Buffer) Reset() {
	b.last.release()
	*b = Buffer{} // any other blocks are left to the garbage collector
}

// reserve sees that the last block has room for n more bytes.
func (b *Buffer) reserve(n int) {
	if cap(b.last.data)-len(b.last.data) < n {
		b.grow(n)
	}
}

// grow moves the last block to larger memory, or starts a new one.
func (b *Buffer) grow(n int) {
	size := max(len(b.last.data)+n, minBlock)
	if size > maxBlock && len(b.last.data) > 0 {
		b.seal()
		size = max(n, maxBlock)
	}
	class := bits.Len(uint(size - 1)) // the smallest for which 1<<class is enough
	memory, ok := pools[class].Get().(*[]byte)
	if !ok {
		memory = new(make([]byte, 1<<class))
	}
	grown := block{append((*memory)[:0], b.last.data...), memory}
	b.last.release()
	b.last = grown
}

// seal stops filling the last block.
func (b *Buffer) seal() {
	if len(b.last.data) > 0 {
		b.full, b.fullSize, b.last = append(b.full, b.last), b.Len(), block{}
	}
}

func (b *block) release() {
	if b.borrowed != nil {
		pools[bits.Len(uint(len(*b.borrowed)-1))].Put(b.borrowed)
	}
	*b = block{}
}
