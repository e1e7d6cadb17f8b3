package poller

import (
	"flag"
	"fmt"
	"strings"
)

// Flag defines the -backend flag of steps 05 to 07.
func Flag() *string {
	name := Names()[0]
	usage := fmt.Sprintf("wait with `NAME`: %s (default %s)", strings.Join(Names(), " or "), name)
	flag.Func("backend", usage, func(text string) error {
		b, err := find(text)
		name = b.name
		return err
	})
	return &name
}
