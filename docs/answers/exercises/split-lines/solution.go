//go:build !solution

package lines

import (
	"bytes"
	"strings"
)

// A splitter turns one client's reads into lines. Its zero value is ready.
type splitter struct {
	partial []byte // the line so far
}

// feed returns the lines that data completes, without their endings.
func (s *splitter) feed(data []byte) ([]string, error) {
	var lines []string
	for {
		piece, rest, ended := bytes.Cut(data, []byte("\n"))
		if len(s.partial)+len(piece) > maxLine {
			return lines, errTooLong
		}
		s.partial = append(s.partial, piece...)
		if !ended {
			return lines, nil
		}
		lines = append(lines, strings.TrimSuffix(string(s.partial), "\r"))
		s.partial, data = s.partial[:0], rest
	}
}
