// Package resp reads requests and writes replies in Redis's protocol, RESP.
// It knows nothing of sockets: bytes go in and bytes come out.
package resp

import (
	"bytes"
	"math"
	"strconv"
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

// Parse returns the arguments of the first request in buf, and the number of bytes
// to remove from buf. The arguments are valid until buf changes or Parse is called
// again. A size with no arguments is a blank request, or a piece of a long one.
//
// A size of zero means that the request is unfinished: call again with the same
// bytes and more. After an error, nothing further in the stream can be trusted.
func (p *Parser) Parse(buf []byte, at *Progress) (args [][]byte, size int, err error) {
	switch {
	case len(buf) == 0:
		return nil, 0, nil
	case at.left > 0:
		return p.parsePiece(buf, at)
	case buf[0] != '*':
		return p.parseInline(buf)
	}
	count, first, ok := parseLength(buf, 1)
	if !ok || count > math.MaxInt32 {
		return nil, 0, errArrayLength
	} else if first == 0 {
		return nil, 0, nil
	}
	p.args, size = p.args[:0], first
	for range count {
		length, start, err := p.parseBulkLength(buf, size)
		end := start + length
		switch {
		case start == 0:
			return nil, 0, err
		case end >= Large: // too long to wait for, so take it in pieces
			at.left, at.size = count, first
			return nil, first, nil
		case end+2 > len(buf):
			return nil, 0, nil
		case buf[end] != '\r' || buf[end+1] != '\n':
			return nil, 0, errBulkEnd
		}
		p.args, size = append(p.args, buf[start:end:end]), end+2
	}
	return p.args, size, nil
}

// parseBulkLength reads a line such as "$3\r\n" at buf[pos:]. It returns the number
// and the position after the line, or zeros if the line is unfinished or broken.
func (p *Parser) parseBulkLength(buf []byte, pos int) (length, next int, err error) {
	if pos == len(buf) {
		return 0, 0, nil
	} else if buf[pos] != '$' {
		return 0, 0, Error("ERR Protocol error: expected '$', got '" + string(buf[pos:pos+1]) + "'")
	}
	length, next, ok := parseLength(buf, pos+1)
	if !ok || length < 0 || length > p.maxBulk {
		return 0, 0, errBulkLength
	}
	return length, next, nil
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
	digits := bytes.TrimPrefix(text, []byte("-"))
	if len(digits) == 0 || len(text) > maxHeader || digits[0] < '1' && string(text) != "0" {
		return 0, ErrNotInteger
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		return 0, ErrNotInteger
	}
	return n, nil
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
