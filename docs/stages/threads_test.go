//go:build exercise

package stages

import (
	"fmt"
	"os"
	"strings"
	"time"

	"eventloop/docs/kit/check"
)

// A thread is what one of the server's threads has done.
type thread struct {
	cpu    time.Duration
	sleeps int
	helper bool // it waits on a lock, so it is the language's own and not the loop
}

// threadsDuring returns what each thread did while during ran.
func threadsDuring(s check.Server, during func()) (all []thread) {
	before := map[int]thread{}
	for _, id := range s.Threads() {
		before[id] = readThread(s.PID(), id)
	}
	during()
	for id, was := range before {
		now := readThread(s.PID(), id)
		all = append(all, thread{now.cpu - was.cpu, now.sleeps - was.sleeps, now.helper})
	}
	return all
}

// readThread gives zeros for a thread that has ended.
func readThread(pid, id int) (th thread) {
	read := func(name string) string {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/%s", pid, id, name))
		return string(text)
	}
	_, sleeps, _ := strings.Cut(read("status"), "\nvoluntary_ctxt_switches:")
	_, _ = fmt.Sscan(sleeps, &th.sleeps)
	_, _ = fmt.Sscan(read("schedstat"), &th.cpu)
	th.helper = strings.Contains(read("wchan"), "futex")
	return th
}
