package check

import (
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"syscall"
	"time"

	"eventloop/docs/kit/steptest"
)

// Sleeps fails, giving the likely cause, unless the server stops using the CPU.
func (s Server) Sleeps(when, cause string) {
	s.t.Helper()
	idle := s.Idle
	if runtime.GOOS != "linux" {
		// There is no /proc, but to skip would let a busy loop pass for select.
		idle = s.usesNoCPU
	}
	if !soon(idle) {
		NoError(s.t, "the server sleeps "+when, Because(fmt.Errorf("it spun, or kept waking, for %v", Patience), cause))
	}
}

func (s Server) usesNoCPU() bool {
	const window = 300 * time.Millisecond
	before := s.cpuTime()
	time.Sleep(window)
	return s.cpuTime()-before < window/20
}

var cpuLine = regexp.MustCompile(`cpu time: (\S+)\n`)

// cpuTime asks the server's reportCPU.
func (s Server) cpuTime() time.Duration {
	reports := cpuLine.FindAllStringSubmatch(s.Output(), -1)
	earlier := len(reports)
	s.Signal(syscall.SIGUSR1)
	if !soon(func() bool {
		reports = cpuLine.FindAllStringSubmatch(s.Output(), -1)
		return len(reports) > earlier
	}) {
		Fail(s.t, "the server carries on after a signal", "it ended")
	}
	used, err := time.ParseDuration(reports[earlier][1])
	steptest.Must(s.t, err)
	return used
}

// reportCPU has this process print its CPU time at each SIGUSR1.
func reportCPU() {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	go func() {
		for range asked {
			var usage syscall.Rusage
			if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
				log.Fatal(err)
			}
			fmt.Println("cpu time:", time.Duration(usage.Utime.Nano()+usage.Stime.Nano()))
		}
	}()
}
