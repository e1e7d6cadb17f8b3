// Package child starts, watches and stops the programs that the tests and the
// lab experiment on. Every process ends when its context does, or this program.
package child

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// grace is how long a process has between SIGTERM and SIGKILL.
const grace = 2 * time.Second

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
	p := &Process{done: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = &p.output
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &p.output
	}
	leader, wait, err := start(cmd)
	if err != nil {
		return nil, err
	}
	p.leader = leader
	ctx, p.cancel = context.WithCancel(ctx)
	go func() {
		defer p.cancel()
		p.err = wait()
		close(p.done)
	}()
	context.AfterFunc(ctx, p.terminate)
	return p, nil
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
		_ = Kill(-p.leader, sig) // fails only if the group has just gone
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

// mostOutput bounds what is kept of a program that prints in a loop.
const mostOutput = 32 << 20

type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.text.Len() < mostOutput {
		o.text.Write(b)
	}
	return len(b), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
