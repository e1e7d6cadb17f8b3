// Package steptest starts a server as a real process and watches it from
// outside. It also holds the suite that every step must pass.
//
// In a package whose TestMain calls [Main], the process is the test binary
// itself, so it has the race detector whenever the tests do. In any other, it
// is the shell command in $EVENTLOOP_CMD, with the arguments appended.
package steptest

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/kernel/bridge"
)

// Patience is how long a test waits for what should take no time at all.
const Patience = 20 * time.Second

// childEnv marks the child, and holds its descriptor limit or 0.
const childEnv = "STEPTEST_CHILD"

var hasMain bool

// Main is the body of a step's TestMain.
func Main(m *testing.M, main func()) {
	limit, err := strconv.Atoi(os.Getenv(childEnv))
	if err != nil {
		hasMain = true
		os.Exit(m.Run())
	}
	if limit > 0 {
		var rlimit unix.Rlimit
		setBoth(&rlimit.Cur, &rlimit.Max, limit)
		if err := unix.Setrlimit(unix.RLIMIT_NOFILE, &rlimit); err != nil {
			log.Fatal(err)
		}
	}
	go func() {
		// Each line asks for a collection.
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			debug.FreeOSMemory()
			time.Sleep(time.Nanosecond) // a collection only sometimes starts a timer; make sure
			fmt.Println("collected")
		}
	}()
	main()
	os.Exit(0)
}

// setBoth is generic because a limit is signed on FreeBSD alone.
func setBoth[T int64 | uint64](soft, hard *T, limit int) { *soft, *hard = T(limit), T(limit) }

// A Process is a running server. It ends with the test that started it.
type Process struct {
	Addr     string
	Stdin    io.WriteCloser
	Patience time.Duration // of its clients, and of the methods that wait
	// Judge ends the test if err, which is what happened, is not nil.
	Judge func(expected string, err error)

	t      *testing.T
	server *child.Server
	mayEnd bool // it has been asked to, or waited for
}

// Start runs the server on a free port, and waits until it is listening.
func Start(t *testing.T, args ...string) *Process {
	t.Helper()
	return StartLimited(t, 0, args...)
}

// StartLimited is Start under a hard limit on descriptors.
func StartLimited(t *testing.T, descriptors int, args ...string) *Process {
	t.Helper()
	p, err := Launch(t, descriptors, args...)
	Must(t, err)
	return p
}

// Launch is StartLimited for a caller that explains failures itself.
func Launch(t *testing.T, descriptors int, args ...string) (_ *Process, err error) {
	t.Helper()
	p := &Process{t: t, Patience: Patience, Judge: func(_ string, err error) { Must(t, err) }}
	cmd := command(t, descriptors, append([]string{"-addr", "127.0.0.1:0"}, args...))
	p.Stdin, err = child.Keyboard(cmd)
	Must(t, err)
	if p.server, err = child.Serve(context.Background(), cmd, child.Listening); err != nil {
		return nil, err
	}
	p.Addr = p.server.Addr
	t.Cleanup(func() {
		if p.Exited() && !p.mayEnd {
			t.Errorf("the server ended by itself: %v", cmp.Or(p.server.Wait(), errors.New("exit status 0")))
		}
		p.Kill()
		if t.Failed() {
			t.Logf("the server printed:\n%.4000s", p.Output())
		}
	})
	return p, nil
}

func command(t *testing.T, descriptors int, args []string) *exec.Cmd {
	t.Helper()
	if !hasMain {
		line := os.Getenv("EVENTLOOP_CMD")
		if line == "" {
			t.Fatal("there is no server to test: set EVENTLOOP_CMD, or call steptest.Main")
		} else if descriptors > 0 {
			line = fmt.Sprintf("ulimit -n %d; %s", descriptors, line)
		}
		return child.Shell(line, args...)
	}
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), fmt.Sprint(childEnv, "=", descriptors), "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	return cmd
}

// Run runs the server to its end, and returns what it printed and its exit code.
func Run(t *testing.T, args ...string) (string, int) {
	t.Helper()
	process, err := child.Spawn(t.Context(), command(t, 0, args))
	Must(t, err)
	code := (&Process{t: t, Patience: Patience, server: &child.Server{Process: process}}).Wait()
	return process.Output(), code
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.server.Done():
		return true
	default:
		return false
	}
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.server.PID }

// Signal sends sig to the process.
func (p *Process) Signal(sig os.Signal) {
	p.t.Helper()
	if sig == unix.SIGTERM || sig == unix.SIGINT {
		p.mayEnd = true
	}
	Must(p.t, child.Kill(p.PID(), sig.(unix.Signal)))
}

// Kill ends the process, and any that it has started.
func (p *Process) Kill() {
	p.server.Signal(unix.SIGKILL)
	<-p.server.Done()
}

// An exitError is an [exec.ExitError], or what a browser has in its place.
type exitError interface {
	error
	ExitCode() int
}

// Wait waits for the process to end, and returns its exit code: -1 after a signal.
func (p *Process) Wait() int {
	p.t.Helper()
	p.mayEnd = true
	p.eventually("the server to exit", p.Exited)
	if exit, ok := errors.AsType[exitError](p.server.Wait()); ok {
		return exit.ExitCode()
	}
	return 0
}

func (p *Process) eventually(what string, done func() bool) {
	p.t.Helper()
	if !echocheck.Soon(p.Patience, done) {
		p.t.Fatalf("waited %v for %s", p.Patience, what)
	}
}

// Output returns both output streams so far, less the model kernel's own line.
func (p *Process) Output() string {
	return strings.Replace(p.server.Output(), bridge.Notice+"\n", "", 1)
}

// WaitOutput waits until the process has printed text.
func (p *Process) WaitOutput(text string) {
	p.t.Helper()
	printed := func() bool { return strings.Contains(p.Output(), text) }
	p.eventually(fmt.Sprintf("the server to print %q", text), func() bool { return p.Exited() || printed() })
	if !printed() {
		p.t.Fatalf("the server ended without printing %q", text)
	}
}

// CollectGarbage has the process run a collection, and waits for it. It needs [Main].
func (p *Process) CollectGarbage() {
	p.t.Helper()
	_, err := io.WriteString(p.Stdin, "\n")
	Must(p.t, err)
	p.WaitOutput("collected")
}
