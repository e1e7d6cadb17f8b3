// Package proc builds and measures the programs that the lab experiments on.
// Package child starts and stops them.
package proc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/lab/internal/course"
)

// A Process is a running command and everything that it starts.
type Process = child.Process

// Spawn is [child.Spawn].
var Spawn = child.Spawn

// Build compiles the main package in dir and returns the program's path,
// which is in outDir. With EVENTLOOP_KERNEL=model, it builds on the model kernel.
func Build(ctx context.Context, dir, outDir string, tags ...string) (string, error) {
	name := strings.Join(append([]string{filepath.Base(dir)}, tags...), "-")
	program, err := filepath.Abs(filepath.Join(outDir, name))
	if err != nil {
		return "", err
	}
	args := []string{"build", "-tags", strings.Join(tags, ","), "-o", program}
	if child.OnModel() {
		root, err := course.Root()
		if err != nil {
			return "", err
		}
		model, err := overlay.Build(overlay.Options{Root: root, Dirs: []string{dir}, Out: filepath.Join(course.Bin(root), "model")})
		if err != nil {
			return "", err
		}
		args = append(args, "-overlay", model.Path)
	}
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
		cmd.Env = append(os.Environ(), "GOWORK=off") // a learner's module is not in the archive's workspace
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", dir, err, bytes.TrimSpace(out))
	}
	return program, nil
}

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
