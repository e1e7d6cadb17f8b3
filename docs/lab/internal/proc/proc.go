// Package proc builds, starts, measures and stops the programs that the lab
// experiments on. Every process ends when its context does.
package proc

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

// grace is how long a process has between SIGTERM and SIGKILL.
const grace = 2 * time.Second

// Build compiles the main package in dir and returns the program's path,
// which is in outDir.
func Build(ctx context.Context, dir, outDir string, tags ...string) (string, error) {
	name := strings.Join(append([]string{filepath.Base(dir)}, tags...), "-")
	program, err := filepath.Abs(filepath.Join(outDir, name))
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "go", "build", "-tags", strings.Join(tags, ","), "-o", program, ".")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", dir, err, bytes.TrimSpace(out))
	}
	return program, nil
}

// A Process is a running command and everything that it starts.
type Process struct {
	cancel context.CancelFunc
	leader int
	done   chan struct{}
	err    error
	output output
}

// Spawn starts cmd, made by [exec.Command], in a process group of its own. It
// captures standard output and error together, unless cmd sends them elsewhere.
// A cmd that brings its own SysProcAttr must ask for a new group or session.
func Spawn(ctx context.Context, cmd *exec.Cmd) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	p := &Process{cancel: cancel, done: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = &p.output
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &p.output
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = groupAttr()
	}
	cmd.WaitDelay = grace

	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer cancel()
		err := cmd.Start()
		started <- err
		if err != nil {
			return
		}
		p.err = cmd.Wait()
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // whatever it left behind
		close(p.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	p.leader = cmd.Process.Pid
	context.AfterFunc(ctx, p.terminate)
	return p, nil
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

func (p *Process) terminate() {
	p.Signal(syscall.SIGTERM)
	select {
	case <-p.done:
	case <-time.After(grace):
		p.Signal(syscall.SIGKILL)
	}
}

// Signal sends sig to the whole group, as a terminal does for Ctrl-C.
func (p *Process) Signal(sig syscall.Signal) {
	select {
	case <-p.done:
	default:
		_ = syscall.Kill(-p.leader, sig) // fails only if the group has just gone
	}
}

// Stop ends the process and waits for it. It may be called more than once.
func (p *Process) Stop() {
	p.cancel()
	<-p.done
}

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the process to end, and returns what [exec.Cmd.Wait] did.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Output returns all that the process has printed so far.
func (p *Process) Output() string { return p.output.String() }

// Await waits until the output so far satisfies ok. It fails if the process
// or the context ends first.
func (p *Process) Await(ctx context.Context, ok func(output string) bool) error {
	tick := time.NewTicker(5 * time.Millisecond)
	defer tick.Stop()
	for !ok(p.Output()) {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return ctx.Err()
		case <-p.done:
			if ok(p.Output()) {
				return nil
			}
			return fmt.Errorf("it ended early, saying %q", strings.TrimSpace(p.Output()))
		}
	}
	return nil
}

type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(b)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
