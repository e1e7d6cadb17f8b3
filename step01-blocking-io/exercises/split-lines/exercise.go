//go:build !solution

package lines

import "strings"

// A splitter turns one client's reads into lines. Its zero value is ready.
type splitter struct {
	// TODO: what must be remembered between reads?
}

// feed returns the lines that data completes, without their endings.
func (s *splitter) feed(data []byte) ([]string, error) {
	// TODO: this takes every read for one whole line.
	if len(data) > maxLine {
		return nil, errTooLong
	}
	return []string{strings.TrimSuffix(string(data), "\n")}, nil
}
