// Package labtest helps the lab's tests with the outside programs they use.
package labtest

import (
	"os"
	"os/exec"
	"testing"
)

// Need returns the path of a program. Without it the test is skipped, or
// fails when CI is set, so that CI never passes by testing nothing.
func Need(tb testing.TB, program string) string {
	tb.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		tb.Fatalf("needs %s, which CI must install", program)
	}
	if err != nil {
		tb.Skipf("skipped: needs %s", program)
	}
	return path
}
