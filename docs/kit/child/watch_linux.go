package child

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/echocheck"
)

// Usage adds up the server and any processes that it has started.
func (s *Server) Usage() (u echocheck.Usage, _ error) {
	for _, pid := range family(s.PID) {
		status, io := fields(pid, "status"), fields(pid, "io")
		u.Threads += number(status["Threads"])
		u.Descriptors += len(numbers(pid, "fd"))
		u.Sockets += len(sockets(pid))
		u.Reads += number(io["syscr"])
		u.Writes += number(io["syscw"])
	}
	u.Resident, u.CPU = resident(s.PID), s.cpu()
	_, u.WakeUps = s.activity()
	return u, Watchable()
}

// Sleeps looks for 50 ms in which no thread wants a CPU, and hardly any wakes.
// Unlike CPU time, that tells a spin from a sleep on a busy machine too.
func (s *Server) Sleeps(patience time.Duration) (bool, error) {
	const span, mostWakeUps = 50 * time.Millisecond, 2 // it fits between the ticks of a 10 Hz timer
	_, before := s.activity()
	since := time.Now()
	return echocheck.Soon(max(patience, 2*span), func() bool {
		quiet := time.Since(since)
		if running, wakeUps := s.activity(); running || wakeUps-before > mostWakeUps {
			before, since, quiet = wakeUps, time.Now(), 0
		}
		return quiet >= span
	}), nil
}

// Settle waits until the server sleeps, or has had its fill of CPU time without
// growing. Time on the clock would prove nothing on a busy machine.
func (s *Server) Settle() {
	size, cpu := resident(s.PID), s.cpu()
	echocheck.Soon(2*time.Second, func() bool {
		if now := resident(s.PID); now > size {
			size, cpu = now, s.cpu()
		}
		running, _ := s.activity()
		return !running || s.cpu()-cpu > 30*time.Millisecond
	})
}

func (s *Server) activity() (running bool, wakeUps int) {
	for _, pid := range family(s.PID) {
		for _, tid := range numbers(pid, "task") {
			status := fields(pid, fmt.Sprintf("task/%d/status", tid))
			running = running || status["State"] == "R" || status["State"] == "D"
			wakeUps += number(status["voluntary_ctxt_switches"])
		}
	}
	return running, wakeUps
}

// Threads returns the IDs of the server's threads.
func (s *Server) Threads() []int { return numbers(s.PID, "task") }

// signalThreads sends SIGURG to every thread. Go programs handle it, and most others ignore it.
func (s *Server) signalThreads() error {
	for _, tid := range s.Threads() {
		_ = unix.Tgkill(s.PID, tid, unix.SIGURG) // the thread may have ended
	}
	return nil
}

// Pause stops the server while meanwhile runs.
func (s *Server) Pause(meanwhile func()) error {
	if err := Watchable(); err != nil {
		return err
	}
	_ = unix.Kill(s.PID, unix.SIGSTOP) // if it has ended, its clients will say so
	defer func() { _ = unix.Kill(s.PID, unix.SIGCONT) }()
	echocheck.Soon(time.Second, func() bool { return fields(s.PID, "status")["State"] == "T" })
	meanwhile()
	return nil
}

// Limit lowers the server's limit on descriptors, until restore is called.
func (s *Server) Limit(descriptors int) (restore func(), err error) {
	var old unix.Rlimit
	if err := cmp.Or(Watchable(), unix.Prlimit(s.PID, unix.RLIMIT_NOFILE, nil, &old)); err != nil {
		return nil, err
	}
	return func() { _ = unix.Prlimit(s.PID, unix.RLIMIT_NOFILE, &old, nil) }, // it may have ended
		unix.Prlimit(s.PID, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: uint64(descriptors), Max: old.Max}, nil)
}

// CPUTime returns the user and system time that a process has used, to the
// nanosecond: /proc counts only in hundredths of a second.
func CPUTime(pid int) (time.Duration, error) {
	const schedulerClock = 2 // with the ID, the clock that clock_getcpuclockid(3) would name
	var ts unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &ts); err != nil {
		return 0, fmt.Errorf("CPU time of process %d: %w", pid, err)
	}
	return time.Duration(ts.Nano()), nil
}

func (s *Server) cpu() (sum time.Duration) {
	for _, pid := range family(s.PID) {
		used, _ := CPUTime(pid) // 0 if it has just ended
		sum += used
	}
	return sum
}

// resident gives the largest of the family. A sum would count shared pages many times.
func resident(pid int) (size int) {
	for _, pid := range family(pid) {
		size = max(size, number(fields(pid, "status")["VmRSS"])<<10)
	}
	return size
}

// listens reports whether one of the processes has a TCP listener on port, or on any if that is "".
func listens(port string, pids ...int) bool {
	const address, state, inode, listening = 1, 3, 9, "0A" // three columns of the table, and a state
	for _, pid := range pids {
		held := sockets(pid)
		if len(held) == 0 {
			continue // the kernel is slow to list its own
		}
		for line := range strings.Lines(read(pid, "net/tcp") + read(pid, "net/tcp6")) {
			if row := strings.Fields(line); len(row) > inode && row[state] == listening && slices.Contains(held, "socket:["+row[inode]+"]") &&
				(port == "" || strings.HasSuffix(row[address], fmt.Sprintf(":%04X", number(port)))) {
				return true
			}
		}
	}
	return false
}

func sockets(pid int) (links []string) {
	for _, fd := range numbers(pid, "fd") {
		if link, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, fd)); strings.HasPrefix(link, "socket:") {
			links = append(links, link)
		}
	}
	return links
}

func children(pid int) (pids []int) {
	for _, tid := range numbers(pid, "task") {
		for word := range strings.FieldsSeq(read(pid, fmt.Sprintf("task/%d/children", tid))) {
			pids = append(pids, number(word))
		}
	}
	return pids
}

// Whatever is in /proc may end as we look, so what cannot be read counts as empty.

func read(pid int, name string) string {
	text, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), name))
	return string(text)
}

func numbers(pid int, dir string) (all []int) {
	entries, _ := os.ReadDir(filepath.Join("/proc", strconv.Itoa(pid), dir))
	for _, entry := range entries {
		all = append(all, number(entry.Name()))
	}
	return all
}

// fields returns the first word of each "name: words" line of a file.
func fields(pid int, name string) map[string]string {
	fields := map[string]string{}
	for line := range strings.Lines(read(pid, name)) {
		if words := strings.Fields(line); len(words) > 1 {
			fields[strings.TrimSuffix(words[0], ":")] = words[1]
		}
	}
	return fields
}
