package proc

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"eventloop/docs/kit/child"
	"eventloop/docs/lab/internal/course"
)

// Options say how to start a server. The zero value starts it plainly.
type Options struct {
	Args    []string // added after the address
	Env     []string // added to the environment, as NAME=value
	Wrapper []string // a command to run it under, such as strace or taskset
}

// A Server is a process that accepts connections.
type Server = child.Server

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
	return child.Serve(ctx, opts.command(program, "-addr", "127.0.0.1:0"), child.Listening)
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

	cmd := opts.command(program, "--bind", "127.0.0.1", "--port", strconv.Itoa(port),
		"--save", "", "--appendonly", "no", "--dir", dir)
	return child.Serve(ctx, cmd, func(output string) (string, bool) {
		return "127.0.0.1:" + strconv.Itoa(port), strings.Contains(output, "Ready to accept connections")
	})
}

func (opts Options) command(argv ...string) *exec.Cmd {
	line := slices.Concat(opts.Wrapper, argv, opts.Args)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = append(os.Environ(), opts.Env...)
	return cmd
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
