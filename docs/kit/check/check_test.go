//go:build !race

// The race detector would multiply the memory that this test uses.

package check

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// hoard holds about n KiB of stack, and no heap.
func hoard(n int, held chan<- byte) byte {
	var frame [1 << 10]byte
	if n == 0 {
		held <- 0
		select {}
	}
	frame[n%len(frame)] = hoard(n-1, held)
	return frame[0]
}

func TestTheMemoryGuardCountsGoroutineStacks(t *testing.T) {
	if os.Getenv("HOARD") != "" {
		Within(t, 20*Patience, "stacks grow", func(*testing.T) {
			held := make(chan byte)
			for range 1500 { // over a gigabyte, but not without end
				go hoard(600, held)
				<-held
			}
		})
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run", t.Name())
	cmd.Env = append(os.Environ(), "HOARD=1")
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "grew past 512 MiB") {
		t.Errorf("it ended with %v, saying:\n%.1000s", err, out)
	}
}
