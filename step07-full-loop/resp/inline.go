package resp

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"
)

const (
	errInlineLength Error = "ERR Protocol error: too big inline request"
	errQuotes       Error = "ERR Protocol error: unbalanced quotes in request"
)

// parseInline reads a request as a person types it: one line, split at spaces.
func (p *Parser) parseInline(buf []byte) ([][]byte, int, error) {
	// Looking no further than the limit makes the verdict on a long line the same
	// whether or not its end has arrived.
	line, _, finished := bytes.Cut(buf[:min(len(buf), p.maxInline+len("\r\n"))], []byte("\n"))
	size := len(line) + 1
	if line = bytes.TrimSuffix(line, []byte("\r")); len(line) > p.maxInline {
		return nil, 0, errInlineLength
	} else if !finished {
		return nil, 0, nil
	}
	p.args, p.unquoted = p.args[:0], p.unquoted[:0]
	for len(line) > 0 {
		if isSpace(line[0]) {
			line = line[1:]
			continue
		}
		start := len(p.unquoted)
		var err error
		if line, err = p.takeWord(line); err != nil {
			return nil, 0, err
		}
		word := slices.Clip(p.unquoted[start:])
		if len(word) >= Large {
			word = bytes.Clone(word)
		}
		p.args = append(p.args, word)
	}
	return p.args, size, nil
}

// takeWord moves the first word of line to p.unquoted and returns the rest.
func (p *Parser) takeWord(line []byte) ([]byte, error) {
	for i, char := range line {
		switch char {
		case ' ', '\t', '\r':
			return line[i:], nil
		case '"', '\'':
			return p.takeQuoted(line[i+1:], char)
		}
		p.unquoted = append(p.unquoted, char)
	}
	return nil, nil
}

// takeQuoted carries on from an opening quote. The closing one must end the word.
func (p *Parser) takeQuoted(line []byte, quote byte) ([]byte, error) {
	for len(line) > 0 && line[0] != quote {
		char, size := unescape(line, quote)
		p.unquoted = append(p.unquoted, char)
		line = line[size:]
	}
	if len(line) == 0 || len(line) > 1 && !isSpace(line[1]) {
		return nil, errQuotes
	}
	return line[1:], nil
}

// unescape returns the first character of quoted text and the bytes it takes up.
// Double quotes allow \n, \xff and the like; single quotes allow only \'.
func unescape(text []byte, quote byte) (char byte, size int) {
	if text[0] != '\\' || len(text) == 1 || quote == '\'' && text[1] != '\'' {
		return text[0], 1
	}
	if text[1] == 'x' && len(text) >= 4 {
		var decoded [1]byte
		if _, err := hex.Decode(decoded[:], text[2:4]); err == nil {
			return decoded[0], 4
		}
	}
	if i := strings.IndexByte("nrtba", text[1]); i >= 0 {
		return "\n\r\t\b\a"[i], 2
	}
	return text[1], 2
}

func isSpace(char byte) bool {
	return char == ' ' || '\t' <= char && char <= '\r'
}
