package cli

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"strings"
	"time"
)

// Never is a timeout of 292 years, which saves its users a special case.
const Never time.Duration = math.MaxInt64

// Timeout defines a flag that takes a duration such as 30s, or a number of
// seconds. Zero, typed or as the default, becomes [Never].
func Timeout(name string, initial time.Duration, usage string) *time.Duration {
	timeout, shown := Never, "never"
	if initial > 0 {
		timeout, shown = initial, initial.String()
	}
	flag.Func(name, fmt.Sprintf("%s; 0 means never (default %s)", usage, shown), func(text string) error {
		text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
		if strings.Trim(text, "0123456789.") == "" {
			text += "s"
		}
		d, err := time.ParseDuration(text)
		if err != nil || d < 0 {
			return errors.New("want a duration such as 500ms, 30s or 5m, or 0 for never")
		}
		if timeout = d; d == 0 {
			timeout = Never
		}
		return nil
	})
	return &timeout
}
