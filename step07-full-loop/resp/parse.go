// Package resp reads requests and writes replies in Redis's protocol, RESP.
// It knows nothing of sockets: bytes go in and bytes come out.
package resp

import (
	"math"
	"slices"
)

// Redis's limits on one request.
const (
	DefaultMaxInline = 64 << 10
	DefaultMaxBulk   = 512 << 20
)

const (
	errArrayLength Error = "ERR Protocol error: invalid multibulk length"
	errBulkLength  Error = "ERR Protocol error: invalid bulk length"
	errBulkEnd     Error = "ERR Protocol error: invalid CRLF in request"
)

// A Parser splits requests into arguments without copying them. It remembers
// nothing about any connection, so one Parser can serve them all.
type Parser struct {
	maxInline, maxBulk int

	args     [][]byte // reused by every request
	unquoted []byte   // holds the arguments of an inline request
}

// NewParser returns a Parser that refuses an inline request longer than
// maxInline bytes and an argument longer than maxBulk.
func NewParser(maxInline, maxBulk int) *Parser {
	return &Parser{maxInline: maxInline, maxBulk: maxBulk}
}

// Progress is how far Parse got through a request that has only partly
// arrived. Without it, a large request that came in small pieces would be
// scanned from its start once per piece. Keep one for each connection.
type Progress struct {
	checked int // bytes known to be well formed
	left    int // arguments that follow them
	need    int
}

// Need returns the size that the unfinished request has so far declared. That
// is only the client's word: do not allocate it on trust.
func (at *Progress) Need() int { return at.need }

// Parse returns the arguments of the first request in buf and its size in
// bytes. A blank request has a size but no arguments. The arguments are valid
// until buf changes or Parse is called again.
//
// A size of zero means that the request is unfinished: call again with the same
// bytes and more. After an error, nothing further in the stream can be trusted.
func (p *Parser) Parse(buf []byte, at *Progress) (args [][]byte, size int, err error) {
	if len(buf) == 0 {
		return nil, 0, nil
	}
	if buf[0] != '*' {
		return p.parseInline(buf, at)
	}
	resumed := at.checked > 0
	if resumed {
		// The buffer may have moved since the last call, so arguments found then
		// are no use. Find the end first, and collect them all in a second pass.
		if end, err := p.scanBulks(buf, at.checked, at.left, at); end == 0 {
			return nil, 0, err
		}
		*at = Progress{}
	}
	count, pos, ok := parseLength(buf, 1)
	if !ok || count > math.MaxInt32 {
		return nil, 0, errArrayLength
	}
	if pos == 0 {
		return nil, 0, nil
	}
	if resumed { // the count is no longer only the client's word
		p.args = slices.Grow(p.args[:0], count)
	}
	if size, err = p.scanBulks(buf, pos, count, at); size == 0 {
		return nil, 0, err
	}
	return p.args, size, nil
}

// Trim lets go of earlier requests, whose arguments would otherwise keep a
// large buffer from the garbage collector. Call it now and then.
func (p *Parser) Trim() {
	const modest = 1024
	if cap(p.args) > modest {
		p.args = nil
	}
	clear(p.args[:cap(p.args)])
}

// scanBulks collects count arguments of the form "$3\r\nfoo\r\n", starting at
// pos. It returns where they end, or zero if they are not all there.
func (p *Parser) scanBulks(buf []byte, pos, count int, at *Progress) (int, error) {
	p.args = p.args[:0]
	need := 0
	for ; count > 0 && pos < len(buf); count-- {
		if buf[pos] != '$' {
			return 0, Error("ERR Protocol error: expected '$', got '" + string(buf[pos:pos+1]) + "'")
		}
		length, start, ok := parseLength(buf, pos+1)
		if !ok || length < 0 || length > p.maxBulk {
			return 0, errBulkLength
		}
		end := start + length
		if start == 0 || end+2 > len(buf) {
			need = end + 2
			break
		}
		if buf[end] != '\r' || buf[end+1] != '\n' {
			return 0, errBulkEnd
		}
		p.args = append(p.args, buf[start:end:end])
		pos = end + 2
	}
	if count > 0 {
		*at = Progress{checked: pos, left: count, need: need}
		return 0, nil
	}
	return pos, nil
}

// parseLength reads the number and CRLF at buf[pos:], and returns the position
// after them, or zero if the line is unfinished. It gives up at the first byte
// that cannot belong, so a broken line is never waited for.
func parseLength(buf []byte, pos int) (n, next int, ok bool) {
	const maxDigits = 18 // too few to overflow
	sign := 1
	if pos < len(buf) && buf[pos] == '-' {
		sign = -1
		pos++
	}
	first := pos
	for ; pos < len(buf) && '0' <= buf[pos] && buf[pos] <= '9'; pos++ {
		n = n*10 + int(buf[pos]-'0')
	}
	digits := pos - first
	if digits > maxDigits {
		return 0, 0, false
	}
	if pos+1 >= len(buf) {
		return 0, 0, pos == len(buf) || buf[pos] == '\r'
	}
	padded := buf[first] == '0' && (digits > 1 || sign < 0)
	return sign * n, pos + 2, digits > 0 && !padded && buf[pos] == '\r' && buf[pos+1] == '\n'
}

// ParseInt reads a 64-bit integer as strictly as Redis does: no spaces, no plus
// sign and no leading zeros, so that each number has exactly one spelling.
func ParseInt(text []byte) (int64, error) {
	digits, limit := text, uint64(math.MaxInt64)
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		digits, limit = text[1:], limit+1
	}
	const maxDigits = 19 // too few to overflow a uint64
	if len(digits) == 0 || len(digits) > maxDigits || digits[0] == '0' && len(text) > 1 {
		return 0, ErrNotInteger
	}
	var n uint64
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0, ErrNotInteger
		}
		n = n*10 + uint64(digit-'0')
	}
	switch {
	case n > limit:
		return 0, ErrNotInteger
	case negative:
		return -int64(n), nil
	}
	return int64(n), nil
}

// IsWord reports whether arg is word in any mix of ASCII cases, which is how
// Redis matches commands and options. The word must be given in lower case.
func IsWord(arg []byte, word string) bool {
	if len(arg) != len(word) {
		return false
	}
	for i, char := range arg {
		if 'A' <= char && char <= 'Z' {
			char += 'a' - 'A'
		}
		if char != word[i] {
			return false
		}
	}
	return true
}
