// Package proc builds and measures the programs that the lab experiments on.
// Package child starts and stops them.
package proc

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"eventloop/docs/kit/child"
)

// A Process is a running command and everything that it starts.
type Process = child.Process

// Spawn is [child.Spawn].
var Spawn = child.Spawn

// Run spawns cmd and waits for it. Its output is shown only in an error.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	p, err := Spawn(ctx, cmd)
	if err != nil {
		return err
	}
	if err := p.Wait(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, strings.TrimSpace(p.Output()))
	}
	return nil
}
