// Package wasm builds Go programs for the browser, and puts them where a page
// can load and run them, even a page that was opened from file://.
package wasm

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"eventloop/docs/lab/internal/term"
)

// Go runs "go verb args" in dir, for the browser, and returns its standard
// output. The verb is build or list. The progress line shows what is being
// done, and the last package that was compiled.
func Go(ctx context.Context, dir, doing, verb string, args ...string) ([]byte, error) {
	term.Progress("%s", doing)
	// One set of flags for everything, so that the standard library is compiled once.
	cmd := exec.CommandContext(ctx, "go", append([]string{verb, "-v", "-trimpath", "-pgo=off", "-buildvcs=false"}, args...)...)
	complaints := &progress{doing: doing}
	cmd.Dir, cmd.Stderr, cmd.Env = dir, complaints, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", doing, err, complaints.kept.String())
	}
	return out, nil
}

// progress shows the package names that -v prints, and keeps the other lines.
type progress struct {
	doing string
	rest  []byte
	kept  strings.Builder
}

func (p *progress) Write(data []byte) (int, error) {
	p.rest = append(p.rest, data...)
	for {
		line, rest, whole := bytes.Cut(p.rest, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		if p.rest = rest; bytes.ContainsAny(line, " \t") {
			fmt.Fprintf(&p.kept, "%s\n", line)
		} else {
			term.Progress("%s: %s", p.doing, line)
		}
	}
}
