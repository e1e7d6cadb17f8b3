package resp

import (
	"runtime"
	"slices"
)

// Large is the size from which copying costs too much. An argument this large has
// memory of its own, which the Parser never reuses, so it may be kept and shared.
const Large = 16 << 10

// maxTrust bounds the room set aside for an argument, as a multiple of what has
// arrived. Declaring a size must not be enough to have it allocated.
const maxTrust = 64

// Progress is the part of a long request that has been parsed so far. Keep one for
// each connection. With it, nobody has to hold the whole request in one buffer.
type Progress struct {
	args    [][]byte // the finished arguments
	left    int      // how many are not finished
	size    int      // bytes taken so far
	started bool     // the next argument's length has been read
	length  int
	arg     []byte // as much of it as has arrived
}

// Len returns how many bytes of the unfinished request have been taken.
func (at *Progress) Len() int { return at.size }

// Need returns how many bytes must be allocated before more can be taken. Parse
// does that itself, unless the caller has called Grow, perhaps on another goroutine.
func (at *Progress) Need() int {
	if len(at.arg) < cap(at.arg) || len(at.arg) == at.length {
		return 0
	}
	// Count down from the full size, so that the last step copies little.
	size := at.length
	for size > maxTrust*max(len(at.arg), minBlock) {
		size = (size + maxTrust - 1) / maxTrust
	}
	return size
}

// Grow allocates what Need asks for.
func (at *Progress) Grow() {
	size := at.Need()
	if size == 0 {
		return
	}
	grown := make([]byte, 0, size)
	// A large make starts a collection, which takes a processor and waits for this
	// goroutine to pause. It cannot pause during a copy, so keep each one short.
	for part := range slices.Chunk(at.arg, maxBlock) {
		if grown = append(grown, part...); len(grown) < len(at.arg) {
			runtime.Gosched()
		}
	}
	at.arg = grown
}

// Room returns the memory set aside for the rest of an argument. Reading into it,
// and giving that to Parse, saves a copy.
func (at *Progress) Room() []byte { return at.arg[len(at.arg):cap(at.arg)] }

// parsePiece takes the next piece of a long request: an argument's length, some of
// its bytes, or the CRLF that ends it. It returns the arguments with the last piece.
func (p *Parser) parsePiece(buf []byte, at *Progress) (args [][]byte, size int, err error) {
	switch {
	case !at.started:
		if at.length, size, err = p.parseBulkLength(buf, 0); size > 0 {
			at.started, at.arg = true, []byte{}
		}
	case len(at.arg) == 0 && at.length > 0 && at.length <= len(buf):
		at.arg, size = slices.Clone(buf[:at.length]), at.length // unlike make, this writes no zeros first
	case len(at.arg) < at.length:
		at.Grow()
		size = min(len(buf), cap(at.arg)-len(at.arg))
		at.arg = append(at.arg, buf[:size]...)
	case len(buf) >= 2:
		if string(buf[:2]) != "\r\n" {
			return nil, 0, errBulkEnd
		}
		if len(at.args) == cap(at.args) { // append would grow it in many small steps
			at.args = slices.Grow(at.args, min(at.left, maxTrust*len(at.args)))
		}
		if at.args, size = append(at.args, at.arg), 2; at.left == 1 {
			args, *at = at.args, Progress{}
			return args, size, nil
		}
		*at = Progress{args: at.args, left: at.left - 1, size: at.size}
	}
	at.size += size
	return nil, size, err
}
