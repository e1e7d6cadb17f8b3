package child

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"eventloop/docs/kit/echocheck"
)

// NeedsLinux is why a test or a check is skipped on other systems.
const NeedsLinux = echocheck.Skipped("needs Linux; run it in the dev container (docs/00-setup.md)")

// OnModel reports whether servers run on the model kernel.
func OnModel() bool { return os.Getenv("EVENTLOOP_KERNEL") == "model" }

// Watchable returns nil if the kernel's counts of a server's calls, threads and
// descriptors say what it does, and otherwise an [echocheck.Skipped]. Whether it
// sleeps, and how large it is, can be seen on any system, and on the model too.
func Watchable() error {
	switch {
	case OnModel():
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

// Interrupt makes any call in which the server is asleep fail with EINTR.
func (s *Server) Interrupt() error {
	if OnModel() {
		_ = Kill(s.PID, interruptModel) // it may have ended
		return nil
	}
	return s.signalThreads()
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
