package proc

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"eventloop/docs/lab/internal/course"
)

const startTimeout = 30 * time.Second

var listening = regexp.MustCompile(`(?m)^listening on (\S+)\n`)

// Options say how to start a server. The zero value starts it plainly.
type Options struct {
	Args    []string // added after the address
	Env     []string // added to the environment, as NAME=value
	Wrapper []string // a command to run it under, such as strace or taskset
}

// A Server is a process that accepts connections.
type Server struct {
	*Process
	Addr string // HOST:PORT
	PID  int    // the server's own, not its wrapper's
}

// BuildStep compiles a step into outDir and returns the program's path.
func BuildStep(ctx context.Context, step course.Step, outDir string, tags ...string) (string, error) {
	root, err := course.Root()
	if err != nil {
		return "", err
	}
	return Build(ctx, filepath.Join(root, step.Dir), outDir, tags...)
}

// Start runs a program that behaves like a step: it takes -addr, and prints
// "listening on HOST:PORT". It listens on a free loopback port.
func Start(ctx context.Context, program string, opts Options) (*Server, error) {
	s, err := start(ctx, []string{program, "-addr", "127.0.0.1:0"}, opts, listening.MatchString)
	if err != nil {
		return nil, err
	}
	s.Addr = listening.FindStringSubmatch(s.Output())[1]
	return s, nil
}

// StartRedis runs redis-server or valkey-server on a free loopback port, with
// nothing saved to disk.
func StartRedis(ctx context.Context, program string, opts Options) (*Server, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	// An empty directory, so that nobody's dump.rdb is loaded.
	dir, err := os.MkdirTemp("", "redis")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	argv := []string{
		program, "--bind", "127.0.0.1", "--port", strconv.Itoa(port),
		"--save", "", "--appendonly", "no", "--dir", dir,
	}
	s, err := start(ctx, argv, opts, func(output string) bool {
		return strings.Contains(output, "Ready to accept connections")
	})
	if err != nil {
		return nil, err
	}
	s.Addr = net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
	return s, nil
}

func start(ctx context.Context, argv []string, opts Options, ready func(string) bool) (*Server, error) {
	line := slices.Concat(opts.Wrapper, argv, opts.Args)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = append(os.Environ(), opts.Env...)
	p, err := Spawn(ctx, cmd)
	if err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := p.Await(waiting, ready); err != nil {
		p.Stop()
		return nil, fmt.Errorf("starting %s: %w", filepath.Base(argv[0]), err)
	}
	s := &Server{Process: p, PID: p.leader}
	if len(opts.Wrapper) > 0 {
		s.PID = innermost(p.leader)
	}
	return s, nil
}

// innermost sees through wrappers that fork, as strace does.
func innermost(pid int) int {
	children, _ := (&process.Process{Pid: int32(pid)}).Children() // having none may be an error
	if len(children) == 0 {
		return pid
	}
	return innermost(int(children[0].Pid))
}

// FreePort returns a loopback port that was free a moment ago, for programs
// that cannot be given port 0.
func FreePort() (int, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return l.Addr().(*net.TCPAddr).Port, l.Close()
}
