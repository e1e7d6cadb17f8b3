package scene

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

const (
	// looks is how many times in a row a state must be seen. One look is not
	// enough, because threads are looked at one after another.
	looks = 3
	// idleSpins is enough fruitless calls to have tried every socket twice.
	idleSpins = 30
	// restless is so many calls in one act that the server will never sleep.
	restless = 1000
)

var tracerPID = regexp.MustCompile(`TracerPid:\s*(\d+)`)

// atOnce holds the server still while the clients act, so that it finds all
// they did in one go, however the machine schedules things. It then lets the
// server finish reacting.
func (s *stage) atOnce(ctx context.Context, act func() error) error {
	s.server.Signal(syscall.SIGSTOP)
	err := s.until(ctx, looks, func() (bool, error) { return s.resting("tT") })
	if err == nil {
		err = act()
	}
	s.server.Signal(syscall.SIGCONT)
	if err != nil {
		return err
	}
	return s.settle(ctx)
}

// settle waits until the server has nothing left to do.
func (s *stage) settle(ctx context.Context) error {
	info, err := os.Stat(s.log)
	if err != nil {
		return err
	}
	return s.until(ctx, looks, func() (bool, error) {
		log, err := s.logSince(int(info.Size()))
		lines := strings.Split(log, "\n")
		latest := strings.Join(lines[max(len(lines)-1-idleSpins, 0):len(lines)-1], "\n")
		if err != nil || strings.Count(latest, "EAGAIN") == idleSpins || len(lines) > restless {
			return true, err
		}
		return s.resting("S")
	})
}

// begin waits for the server to start, and sees whether it sleeps in accept.
func (s *stage) begin(ctx context.Context) error {
	if err := s.settle(ctx); err != nil {
		return err
	}
	log, err := s.logSince(0)
	if at := strings.LastIndex(log, "accept"); at >= 0 {
		line, _, _ := strings.Cut(log[at:], "\n")
		s.blocks = !strings.Contains(line, " = ") && !strings.Contains(log, "EAGAIN")
	}
	return err
}

// resting reports whether each of the server's threads is in one of the given
// states of proc(5), and strace, having logged all it has seen, is asleep.
func (s *stage) resting(states string) (bool, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.server.PID))
	tracer := tracerPID.FindSubmatch(status)
	if tracer == nil {
		return false, errors.Join(errors.New("cannot find strace's process"), err)
	}
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", s.server.PID))
	for _, thread := range threads {
		if !inState(thread, states) {
			return false, nil
		}
	}
	return inState(fmt.Sprintf("/proc/%s/stat", tracer[1]), "S"), err
}

func inState(statFile, states string) bool {
	stat, _ := os.ReadFile(statFile) // a thread that has just ended is in no state
	_, rest, found := strings.Cut(string(stat), ") ")
	return found && strings.Contains(states, rest[:1])
}

// until waits for ok to hold so many times in a row.
func (s *stage) until(ctx context.Context, times int, ok func() (bool, error)) error {
	for streak := 0; streak < times; {
		select {
		case <-time.After(time.Millisecond):
		case <-s.server.Done():
			return fmt.Errorf("the server ended early, saying %q", strings.TrimSpace(s.server.Output()))
		case <-ctx.Done():
			return ctx.Err()
		}
		if held, err := ok(); err != nil {
			return err
		} else if held {
			streak++
		} else {
			streak = 0
		}
	}
	return nil
}

func (s *stage) logSince(offset int) (string, error) {
	f, err := os.Open(s.log)
	if err != nil {
		return "", err
	}
	defer f.Close()
	log, err := io.ReadAll(io.NewSectionReader(f, int64(offset), math.MaxInt32))
	return string(log), err
}
