package child

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"eventloop/docs/kit/echocheck"
)

// NeedsLinux is why a test or a check is skipped on other systems.
const NeedsLinux = echocheck.Skipped("needs Linux; run it in the dev container (docs/00-setup.md)")

// Watchable returns nil if the kernel's figures for a server say what that
// server does, and otherwise an [echocheck.Skipped]. Nothing else decides this.
func Watchable() error {
	switch {
	case os.Getenv("EVENTLOOP_KERNEL") == "model":
		return echocheck.Skipped("needs the real kernel, and this is the model")
	case runtime.GOOS != "linux":
		return NeedsLinux
	}
	return nil
}

// Target returns the server as the checks take it.
func (s *Server) Target(patience time.Duration) echocheck.Server {
	return echocheck.Server{Dial: echocheck.TCP(s.Addr, patience), Process: s}
}

// MostMemory is how large a learner's program may grow.
const MostMemory = 512 << 20

// GuardMemory kills the server if it outgrows [MostMemory], and says so in its
// output. It looks from outside, so as not to wake a server that should sleep.
func (s *Server) GuardMemory() {
	go func() {
		for {
			select {
			case <-s.done:
				return
			case <-time.After(50 * time.Millisecond):
			}
			if resident(s.PID) > MostMemory {
				fmt.Fprintf(&s.output, "\n(killed, because it grew past %d MiB of memory)\n", MostMemory>>20)
				s.Signal(syscall.SIGKILL)
				return
			}
		}
	}()
}

func number(word string) int {
	n, _ := strconv.Atoi(word)
	return n
}
