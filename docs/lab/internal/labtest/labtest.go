// Package labtest helps the lab's tests with the outside programs they use.
package labtest

import (
	"os"
	"os/exec"
	"runtime"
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

// NeedLinux skips the test on other systems.
func NeedLinux(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS != "linux" {
		tb.Skip("skipped: needs Linux; the dev container in .devcontainer/ has it")
	}
}
