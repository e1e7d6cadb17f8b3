package cli

import (
	"flag"
	"fmt"
	"slices"
	"strings"
)

// Backend defines the -backend flag of steps 05 to 07. The first of names is
// its default.
func Backend(names []string) *string {
	name, choices := names[0], strings.Join(names, " or ")
	flag.Func("backend", fmt.Sprintf("wait with `NAME`: %s (default %s)", choices, name), func(text string) error {
		if name = strings.ToLower(strings.TrimSpace(text)); name != "" && !slices.Contains(names, name) {
			return fmt.Errorf("no back end %q here: choose %s", text, choices)
		}
		return nil
	})
	return &name
}
