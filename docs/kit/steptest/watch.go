package steptest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// The methods in this file read /proc. Elsewhere than Linux, each skips what
// is left of its test.

// Threads returns the IDs of the process's threads.
func (p *Process) Threads() []int { return p.numbers("task") }

// Descriptors returns how many descriptors the process has open.
func (p *Process) Descriptors() int { return len(p.numbers("fd")) }

// WaitDescriptors waits until the process has exactly want descriptors open.
func (p *Process) WaitDescriptors(want int) {
	p.t.Helper()
	Eventually(p.t, fmt.Sprintf("the server to be back to %d descriptors", want),
		func() bool { return p.Descriptors() == want })
}

// Resident returns how many bytes of the process are in memory.
func (p *Process) Resident() int {
	p.t.Helper()
	kib, err := strconv.Atoi(p.fields("status")["VmRSS"])
	Must(p.t, err)
	return kib << 10
}

// Reads returns how many read calls the process has made.
func (p *Process) Reads() int {
	p.t.Helper()
	calls, err := strconv.Atoi(p.fields("io")["syscr"])
	Must(p.t, err)
	return calls
}

// WaitIdle waits until the process is asleep and stays so. It alone does not
// skip, since what a test checks afterwards is worth checking anywhere.
func (p *Process) WaitIdle() {
	p.t.Helper()
	if runtime.GOOS == "linux" {
		Eventually(p.t, "the server to go to sleep, but it is spinning", p.Idle)
	}
}

// Idle reports whether no thread wants a CPU, ten looks running, and few
// wake between looks. Unlike CPU time, that holds on a busy machine too.
func (p *Process) Idle() bool {
	p.t.Helper()
	const mostWakeUps = 20 // room for a timer's tick and the runtime's monitor
	_, before := p.activity()
	for range 10 {
		time.Sleep(5 * time.Millisecond)
		if running, wakeUps := p.activity(); running || wakeUps-before > mostWakeUps {
			return false
		}
	}
	return true
}

func (p *Process) activity() (running bool, wakeUps int) {
	for _, tid := range p.Threads() {
		status := p.fields(fmt.Sprintf("task/%d/status", tid))
		sleeps, _ := strconv.Atoi(status["voluntary_ctxt_switches"]) // 0 if it has just ended
		running, wakeUps = running || status["State"] == "R", wakeUps+sleeps
	}
	return running, wakeUps
}

func (p *Process) path(name string) string {
	NeedLinux(p.t)
	return filepath.Join("/proc", strconv.Itoa(p.PID()), name)
}

func (p *Process) numbers(dir string) []int {
	entries, err := os.ReadDir(p.path(dir))
	Must(p.t, err)
	var numbers []int
	for _, entry := range entries {
		n, err := strconv.Atoi(entry.Name())
		Must(p.t, err)
		numbers = append(numbers, n)
	}
	return numbers
}

// fields returns the first word of each "name: words" line of a file.
func (p *Process) fields(name string) map[string]string {
	text, _ := os.ReadFile(p.path(name)) // a thread may end as we look
	fields := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 {
			fields[strings.TrimSuffix(words[0], ":")] = words[1]
		}
	}
	return fields
}
