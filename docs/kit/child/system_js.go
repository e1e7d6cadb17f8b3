package child

import (
	"errors"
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
const (
	Freeze syscall.Signal = bridge.Stop
	Thaw   syscall.Signal = bridge.Continue
)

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
		before, heard := p.Counts(10 * span)
		time.Sleep(span)
		after, heardAgain := p.Counts(10 * span)
		return heard && heardAgain && after.Calls-before.Calls <= mostCalls
	}), nil
}

// Settle waits until the server has heard all that was sent to it, and a while more.
func (s *Server) Settle() {
	worker.Find(s.PID).Counts(time.Second)
	time.Sleep(50 * time.Millisecond)
}

func (s *Server) counts() (bridge.Counts, error) {
	counts, heard := worker.Find(s.PID).Counts(10 * time.Second)
	if !heard {
		return counts, errors.New("the server has ended, or is in a loop that makes no system calls")
	}
	return counts, nil
}

// Usage gives the model's own counts. It has no CPU time, so a check of that must ask [Watchable].
func (s *Server) Usage() (echocheck.Usage, error) {
	c, err := s.counts()
	return echocheck.Usage{
		Threads: int(c.Asleep), Descriptors: int(c.Descriptors), Sockets: int(c.Sockets), Resident: int(c.Memory),
		Reads: int(c.Reads), Writes: int(c.Writes), WakeUps: int(c.WakeUps),
	}, err
}

// Threads needs the real kernel.
func (s *Server) Threads() []int { return nil }

func (s *Server) signalThreads() error { return Watchable() }

// Pause stops the server while meanwhile runs.
func (s *Server) Pause(meanwhile func()) error {
	s.Signal(Freeze)
	defer s.Signal(Thaw)
	meanwhile()
	return nil
}

// Limit lowers the server's limit on descriptors, until restore is called.
func (s *Server) Limit(descriptors int) (restore func(), _ error) {
	before, err := s.counts()
	worker.Find(s.PID).Limit(descriptors)
	return func() { worker.Find(s.PID).Limit(int(before.Limit)) }, err
}

// resident is not needed: the page gives each program's memory a maximum.
func resident(int) int { return 0 }

func children(int) []int { return nil }

func listens(string, ...int) bool { return false }
