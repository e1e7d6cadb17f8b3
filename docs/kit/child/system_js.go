package child

import (
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/kernel/bridge"
	"eventloop/docs/kit/worker"
)

// In a browser a process is a worker, and is always on the model kernel.

const interruptModel = bridge.Interrupt

// Freeze and Thaw are the signals that stop a process, and let it go on.
const Freeze, Thaw syscall.Signal = bridge.Stop, bridge.Continue

// DescriptorLimit returns the model's own limit.
func DescriptorLimit() int { return 1 << 16 }

// Kill sends a signal to a process. Each is a group of its own.
func Kill(pid int, sig syscall.Signal) error {
	worker.Find(max(pid, -pid)).Signal(sig)
	return nil
}

// Keyboard returns nothing, as a worker has no standard input.
func Keyboard(*exec.Cmd) (io.WriteCloser, error) { return nil, nil }

// shellLine matches the lines that [Shell] is given here.
var shellLine = regexp.MustCompile(`^(?:ulimit -n (\d+); )?(\S+)`)

func start(cmd *exec.Cmd) (leader int, wait func() error, _ error) {
	args, env := cmd.Args, map[string]string{}
	for _, setting := range cmd.Env {
		name, value, _ := strings.Cut(setting, "=")
		env[name] = value
	}
	if args[0] == "/bin/sh" {
		line := shellLine.FindStringSubmatch(args[2])
		args, env[bridge.Descriptors] = slices.Concat(line[2:], args[4:]), line[1]
	}
	p := worker.Start(args, env, cmd.Stdout, cmd.Stderr)
	return p.PID, p.Wait, nil
}

// Sleeps looks for 50 ms in which the server makes no more calls than two ticks of a timer would.
func (s *Server) Sleeps(patience time.Duration) (bool, error) {
	const span, mostCalls = 50 * time.Millisecond, 6
	p := worker.Find(s.PID)
	return echocheck.Soon(patience, func() bool {
		before, heard := p.Calls(10 * span)
		time.Sleep(span)
		after, heardAgain := p.Calls(10 * span)
		return heard && heardAgain && after-before <= mostCalls
	}), nil
}

// Settle waits until the server has heard all that was sent to it, and a while more.
func (s *Server) Settle() {
	worker.Find(s.PID).Calls(time.Second)
	time.Sleep(50 * time.Millisecond)
}

// Usage needs the real kernel.
func (s *Server) Usage() (echocheck.Usage, error) { return echocheck.Usage{}, Watchable() }

// Threads needs the real kernel.
func (s *Server) Threads() []int { return nil }

func (s *Server) signalThreads() error { return Watchable() }

// Pause needs the real kernel.
func (s *Server) Pause(func()) error { return Watchable() }

// Limit needs the real kernel.
func (s *Server) Limit(int) (func(), error) { return nil, Watchable() }

// resident is not needed: the page gives each program's memory a maximum.
func resident(int) int { return 0 }

func children(int) []int { return nil }
