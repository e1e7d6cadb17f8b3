// Package prefetch is optional reading: it makes the server faster, and changes no
// reply. The last section of chapter 8 explains it.
package prefetch

import (
	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

const (
	batchSize = 16
	// lookAhead bounds the bytes searched for later requests, as the work is
	// wasted if their client has to stop before it reaches them.
	lookAhead = 4 << 10
)

// A Parser is a [resp.Parser] that parses a few requests ahead, and has the store
// bring their keys into the processor's cache.
type Parser struct {
	store        *store.Store
	parsers      [batchSize]resp.Parser // one each, as a Parser holds one request's arguments
	args         [batchSize][][]byte
	sizes        [batchSize]int
	keys         [batchSize][]byte
	next, parsed int
}

// NewParser takes the same limits as [resp.NewParser].
func NewParser(keys *store.Store, maxInline, maxBulk int) *Parser {
	p := &Parser{store: keys}
	for i := range p.parsers {
		p.parsers[i] = *resp.NewParser(maxInline, maxBulk)
	}
	return p
}

// Forget drops what was parsed ahead. Call it before parsing other input.
func (p *Parser) Forget() { p.next = p.parsed }

// Parse is [resp.Parser.Parse]. A later request that is unfinished or broken just
// ends the batch, and is found again when it comes first.
func (p *Parser) Parse(buf []byte, at *resp.Progress) (args [][]byte, size int, err error) {
	if p.next < p.parsed {
		p.next++
		return p.args[p.next-1], p.sizes[p.next-1], nil
	}
	if args, size, err = p.parsers[0].Parse(buf, at); len(args) > 1 && size < len(buf) {
		p.parseAhead(args[1], buf[size:min(len(buf), size+lookAhead)])
	}
	return args, size, err
}

func (p *Parser) parseAhead(firstKey, buf []byte) {
	p.keys[0] = firstKey
	for p.next, p.parsed = 1, 1; p.parsed < batchSize; p.parsed++ {
		args, size, _ := p.parsers[p.parsed].Parse(buf, new(resp.Progress))
		if len(args) < 2 {
			break
		}
		// What follows a command's name is usually a key.
		p.args[p.parsed], p.sizes[p.parsed], p.keys[p.parsed], buf = args, size, args[1], buf[size:]
	}
	p.store.Prefetch(p.keys[:p.parsed])
	p.keys[0] = nil // it may be large
}
