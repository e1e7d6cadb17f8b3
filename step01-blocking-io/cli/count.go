package cli

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
)

// Count defines a flag that takes a whole number from 1 to most.
func Count(name string, n, most int, usage string) *int {
	flag.Func(name, fmt.Sprintf("%s (default %d)", usage, n), func(text string) (err error) {
		if n, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || n < 1 || n > most {
			return fmt.Errorf("want a whole number from 1 to %d", most)
		}
		return nil
	})
	return &n
}
