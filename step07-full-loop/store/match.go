package store

// Match reports whether name fits one of Redis's glob patterns: * is any run of
// bytes, ? any one byte, [a-c] and [^a-c] one byte in or out of a set, and a
// backslash makes the next byte literal.
//
// On a mismatch only the latest * is given another byte. Earlier ones never need
// to be, so the time is at worst len(pattern)*len(name), not exponential.
func Match(pattern, name []byte) bool {
	if len(name) == 0 {
		return len(pattern) == 0 || string(pattern) == "*" // as in Redis, not "**"
	}
	p, n := 0, 0
	afterStar, starEnd := -1, 0
	for n < len(name) {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			if p == len(pattern) {
				return true
			}
			afterStar, starEnd = p, n
		} else if size, ok := matchByte(pattern[p:], name[n]); ok {
			p, n = p+size, n+1
		} else if afterStar >= 0 {
			starEnd++
			p, n = afterStar, starEnd
		} else {
			return false
		}
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// matchByte tests char against the first item of pattern, and returns its size.
func matchByte(pattern []byte, char byte) (size int, ok bool) {
	switch {
	case len(pattern) == 0:
		return 0, false
	case pattern[0] == '?':
		return 1, true
	case pattern[0] == '[':
		return matchSet(pattern, char)
	case pattern[0] == '\\' && len(pattern) > 1:
		return 2, pattern[1] == char
	}
	return 1, pattern[0] == char
}

// matchSet takes a set that lacks its ] to run to the end of the pattern.
func matchSet(pattern []byte, char byte) (size int, ok bool) {
	rest := pattern[1:]
	negated := len(rest) > 0 && rest[0] == '^'
	if negated {
		rest = rest[1:]
	}
	for len(rest) > 0 && rest[0] != ']' {
		low, high, width := rest[0], rest[0], 1
		if rest[0] == '\\' && len(rest) > 1 {
			low, high, width = rest[1], rest[1], 2
		} else if len(rest) > 2 && rest[1] == '-' {
			low, high, width = min(rest[0], rest[2]), max(rest[0], rest[2]), 3
		}
		ok = ok || low <= char && char <= high
		rest = rest[width:]
	}
	return min(len(pattern)-len(rest)+1, len(pattern)), ok != negated
}
