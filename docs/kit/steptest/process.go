// Package steptest starts a step as a real process and watches it from
// outside. It also holds the suite that every step must pass.
//
// The process is the test binary itself, running the step's main, so it has
// the race detector whenever the tests do.
package steptest

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/echocheck"
)

// Patience is how long a test waits for what should take no time at all.
const Patience = 20 * time.Second

// childEnv marks the child, and holds its descriptor limit or 0.
const childEnv = "STEPTEST_CHILD"

// Main is the body of a step's TestMain.
func Main(m *testing.M, main func()) {
	limit, err := strconv.Atoi(os.Getenv(childEnv))
	if err != nil {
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
		// Each line asks for a collection. End of file means that the test has died.
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			debug.FreeOSMemory()
			time.Sleep(time.Nanosecond) // a collection only sometimes starts a timer; make sure
			fmt.Println("collected")
		}
		os.Exit(1)
	}()
	main()
	os.Exit(0)
}

// setBoth is generic because a limit is signed on FreeBSD alone.
func setBoth[T int64 | uint64](soft, hard *T, limit int) { *soft, *hard = T(limit), T(limit) }

// A Process is a running step. It ends with the test that started it.
type Process struct {
	Addr string

	t      *testing.T
	cmd    *exec.Cmd
	stdin  io.Writer
	output output
	exited chan struct{}
	waited bool
}

// Start runs the step on a free port, and waits until it is listening.
func Start(t *testing.T, args ...string) *Process {
	t.Helper()
	return StartLimited(t, 0, args...)
}

// StartLimited is Start under a hard limit on descriptors.
func StartLimited(t *testing.T, descriptors int, args ...string) *Process {
	t.Helper()
	p := launch(t, descriptors, append([]string{"-addr", "127.0.0.1:0"}, args...))
	p.WaitOutput("\n")
	first, _, _ := strings.Cut(p.Output(), "\n")
	addr, ok := strings.CutPrefix(first, "listening on ")
	if !ok {
		t.Fatalf("the first line is %q, want listening on HOST:PORT", first)
	}
	p.Addr = addr
	return p
}

// Run runs the step to its end, and returns what it printed and its exit code.
func Run(t *testing.T, args ...string) (string, int) {
	t.Helper()
	p := launch(t, 0, args)
	code := p.Wait()
	return p.Output(), code
}

func launch(t *testing.T, descriptors int, args []string) *Process {
	t.Helper()
	p := &Process{t: t, cmd: exec.Command(os.Args[0], args...), exited: make(chan struct{})}
	p.cmd.Env = append(os.Environ(), fmt.Sprint(childEnv, "=", descriptors),
		"GORACE=halt_on_error=1 atexit_sleep_ms=0")
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	var err error
	p.stdin, err = p.cmd.StdinPipe()
	Must(t, err)
	Must(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // the exit code is read from ProcessState
		close(p.exited)
	}()
	t.Cleanup(func() {
		if p.hasExited() && !p.waited {
			t.Errorf("the server ended by itself: %v", p.cmd.ProcessState)
		}
		_ = p.cmd.Process.Kill() // fails only if it has gone already
		<-p.exited
		if t.Failed() {
			t.Logf("the server printed:\n%.4000s", p.Output())
		}
	})
	return p
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends sig to the process.
func (p *Process) Signal(sig os.Signal) {
	p.t.Helper()
	Must(p.t, p.cmd.Process.Signal(sig))
}

// Wait waits for the process to end, and returns its exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	p.waited = true
	Eventually(p.t, "the server to exit", p.hasExited)
	return p.cmd.ProcessState.ExitCode()
}

// Output returns both output streams so far.
func (p *Process) Output() string { return p.output.String() }

// WaitOutput waits until the process has printed text.
func (p *Process) WaitOutput(text string) {
	p.t.Helper()
	printed := func() bool { return strings.Contains(p.Output(), text) }
	Eventually(p.t, fmt.Sprintf("the server to print %q", text), func() bool { return p.hasExited() || printed() })
	if !printed() {
		p.t.Fatalf("the server ended without printing %q", text)
	}
}

// CollectGarbage has the process run a collection, and waits for it.
func (p *Process) CollectGarbage() {
	p.t.Helper()
	_, err := io.WriteString(p.stdin, "\n")
	Must(p.t, err)
	p.WaitOutput("collected")
}

// Dial connects a client, which is closed when the test ends.
func (p *Process) Dial() *echocheck.Client {
	p.t.Helper()
	c, err := echocheck.Dial(p.Addr, Patience)
	Must(p.t, err)
	p.t.Cleanup(func() { c.Close() })
	return c
}

// Served connects a client and proves that the server is echoing for it.
func (p *Process) Served() *echocheck.Client {
	p.t.Helper()
	c := p.Dial()
	Must(p.t, c.RoundTrip("hello\n"))
	return c
}

// output is a buffer that can be read while the process writes to it.
type output struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.String()
}

// NeedLinux skips the rest of a test on other systems.
func NeedLinux(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("skipped: needs Linux; run it in the dev container (docs/00-setup.md)")
	}
}
