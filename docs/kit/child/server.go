package child

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// A Server is a process that accepts connections.
type Server struct {
	*Process
	Addr string // HOST:PORT
	PID  int    // the server's own, and not that of a shell or a tracer round it
}

// Shell returns a shell command, with args appended to it as they are.
func Shell(command string, args ...string) *exec.Cmd {
	DescriptorLimit() // a server in another language needs room for a crowd too
	return exec.Command("/bin/sh", append([]string{"-c", strings.TrimSpace(command) + ` "$@"`, "sh"}, args...)...)
}

var listening = regexp.MustCompile(`(?i)listening on +(\S*:\d+)[^\n]*\n`)

// Listening finds the line "listening on HOST:PORT" in a server's output.
func Listening(output string) (addr string, ok bool) {
	match := listening.FindStringSubmatch(output[:min(len(output), 64<<10)])
	if match == nil {
		return "", false
	}
	return match[1], true
}

// Serve spawns cmd, and waits until find sees its address in its output.
func Serve(ctx context.Context, cmd *exec.Cmd, find func(output string) (string, bool)) (*Server, error) {
	p, err := Spawn(ctx, cmd)
	if err != nil {
		return nil, err
	}
	s := &Server{Process: p, PID: p.leader}
	if err := s.awaitAddress(ctx, find); err != nil {
		p.Stop()
		return nil, err
	}
	_, port, _ := net.SplitHostPort(s.Addr) // without one, any port will do
	for below := children(s.PID); len(below) > 0 && !listens(port, s.PID); below = children(s.PID) {
		s.PID = below[0]
	}
	return s, nil
}

// awaitAddress gives most of a minute to a command that is at work, as it may be
// compiling, but only seconds to one that sleeps or is listening already.
func (s *Server) awaitAddress(ctx context.Context, find func(string) (string, bool)) error {
	found := func(output string) (ok bool) {
		s.Addr, ok = find(output)
		return ok
	}
	for seconds, asleep := 0, 0; seconds < 45 && asleep < 3; seconds++ {
		second, cancel := context.WithTimeout(ctx, time.Second)
		err := s.Await(second, found)
		cancel()
		switch {
		case err == nil && strings.HasSuffix(s.Addr, ":0"):
			return fmt.Errorf("it says that it listens on %s; ask getsockname for the port that the kernel chose", s.Addr)
		case ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded):
			return err
		}
		if sleeps, err := s.Sleeps(0); sleeps || err != nil && seconds > 10 || listens("", family(s.PID)...) {
			asleep++
		}
	}
	return fmt.Errorf("it has not printed the line \"listening on HOST:PORT\"; so far it has printed %.200q\n"+
		"if it does print that, end the line and flush it, as output to a pipe may be buffered", s.Output())
}

func family(pid int) []int {
	all := []int{pid}
	for _, child := range children(pid) {
		all = append(all, family(child)...)
	}
	return all
}
