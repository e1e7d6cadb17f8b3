package resp

import (
	"math/bits"
	"sync"
)

const (
	smallestBlock = 256
	sparse        = 256 // a block that is this many times its contents is swapped for a smaller
)

// blocks[n] holds spare blocks of 1<<n bytes. Keeping the sizes apart stops a
// client with three bytes to store from sitting on a block of 100 MiB.
var blocks [bits.UintSize]sync.Pool

// A Buffer is a queue of bytes that holds memory only while it holds bytes. It
// borrows a block from a pool and gives it back when emptied, so a busy
// connection allocates nothing and an idle one costs nothing.
//
// The zero value is an empty Buffer. Do not copy one that is in use.
type Buffer struct {
	data  []byte // a window on *block
	block *[]byte
}

// Len returns the number of bytes queued.
func (b *Buffer) Len() int { return len(b.data) }

// Bytes returns the queued bytes, which are valid until the Buffer next changes.
func (b *Buffer) Bytes() []byte { return b.data }

// Append adds data at the back.
func (b *Buffer) Append(data []byte) {
	b.Extend(copy(b.Spare(len(data)), data))
}

// Spare returns at least n bytes of room at the back. Fill some and call Extend.
func (b *Buffer) Spare(n int) []byte {
	if cap(b.data)-len(b.data) < n {
		b.move(n)
	}
	return b.data[len(b.data):cap(b.data)]
}

// Extend queues the first n bytes of the room that Spare returned.
func (b *Buffer) Extend(n int) { b.data = b.data[:len(b.data)+n] }

// Consume removes n bytes from the front.
func (b *Buffer) Consume(n int) {
	b.data = b.data[n:]
	if len(b.data) == 0 {
		b.Reset()
	} else if len(b.data) < len(*b.block)/sparse {
		b.move(0)
	}
}

// Reset empties the Buffer and gives its block back.
func (b *Buffer) Reset() {
	if b.block != nil {
		blocks[sizeClass(len(*b.block))].Put(b.block)
	}
	*b = Buffer{}
}

// move puts the bytes in a block that suits them, with room for n more.
func (b *Buffer) move(n int) {
	// Room in proportion to what is copied keeps the total copying linear.
	class := sizeClass(max(len(b.data)+max(n, len(b.data)/2), smallestBlock))
	block, ok := blocks[class].Get().(*[]byte)
	if !ok {
		block = new(make([]byte, 1<<class))
	}
	data := append((*block)[:0], b.data...)
	b.Reset()
	b.data, b.block = data, block
}

// sizeClass returns the smallest n for which 1<<n is at least size.
func sizeClass(size int) int { return bits.Len(uint(size - 1)) }
