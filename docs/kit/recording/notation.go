package recording

import (
	"fmt"
	"strconv"
	"time"
)

// Mask returns "read", "write", "read+write" or "".
func Mask(reads, writes bool) string {
	switch {
	case reads && writes:
		return "read+write"
	case reads:
		return "read"
	case writes:
		return "write"
	}
	return ""
}

// Timeout writes a time in milliseconds, as the lessons' timeouts are given. A negative one is for ever.
func Timeout(d time.Duration) string {
	if d < 0 {
		return "for ever"
	}
	return fmt.Sprint(d.Milliseconds(), " ms")
}

// Plural writes a count of things.
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return Commas(count) + " " + noun
}

// Commas writes a count as in 40,000.
func Commas(count int) string {
	if count < 1000 {
		return strconv.Itoa(count)
	}
	return fmt.Sprintf("%s,%03d", Commas(count/1000), count%1000)
}
