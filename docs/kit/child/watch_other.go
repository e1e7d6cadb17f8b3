//go:build !linux && !js

package child

import (
	"os/exec"
	"strconv"
	"strings"
	"time"

	"eventloop/docs/kit/echocheck"
)

// Sleeps asks ps, since to skip would let a busy loop pass for select. It looks
// for 300 ms in which the CPU time, in hundredths of a second, stays the same.
func (s *Server) Sleeps(patience time.Duration) (asleep bool, err error) {
	used := func() string {
		out, psErr := exec.Command("ps", "-o", "time=", "-p", strconv.Itoa(s.PID)).Output()
		err = psErr
		return string(out)
	}
	asleep = echocheck.Soon(patience, func() bool {
		before := used()
		time.Sleep(300 * time.Millisecond)
		return used() == before
	})
	return asleep, err
}

// Settle can only wait a while.
func (s *Server) Settle() { time.Sleep(50 * time.Millisecond) }

// Usage needs Linux.
func (s *Server) Usage() (echocheck.Usage, error) { return echocheck.Usage{}, Watchable() }

// Threads needs Linux.
func (s *Server) Threads() []int { return nil }

func (s *Server) signalThreads() error { return Watchable() }

// Pause needs Linux.
func (s *Server) Pause(func()) error { return Watchable() }

// Limit needs Linux.
func (s *Server) Limit(int) (func(), error) { return nil, Watchable() }

func resident(pid int) int {
	out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output() // it may have ended
	return number(strings.TrimSpace(string(out))) << 10
}

func children(pid int) (pids []int) {
	out, _ := exec.Command("pgrep", "-P", strconv.Itoa(pid)).Output() // having none is an error
	for word := range strings.FieldsSeq(string(out)) {
		pids = append(pids, number(word))
	}
	return pids
}

// listens needs Linux.
func listens(string, ...int) bool { return false }
