package measure

import (
	"errors"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"
)

// Pin confines this process, and the servers that it then starts, to one core.
// Across two, most of a round trip is the time that a sleeping core takes to
// wake, which varies more than servers do.
//
// A server under load needs a core to itself, and gets one from the wrapper
// that Pin returns. With only one core, that is nil.
func Pin() (wrapper []string, err error) {
	var allowed, ours unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil || allowed.Count() < 2 {
		return nil, err
	}
	var cores []int
	for core := 0; len(cores) < allowed.Count(); core++ {
		if allowed.IsSet(core) {
			cores = append(cores, core)
		}
	}
	runtime.GOMAXPROCS(1)
	ours.Set(cores[0])
	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		return nil, err
	}
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name()) // the kernel names them by number
		if err := unix.SchedSetaffinity(id, &ours); err != nil && !errors.Is(err, unix.ESRCH) {
			return nil, err
		}
	}
	return []string{"taskset", "-c", strconv.Itoa(cores[len(cores)-1])}, nil
}
