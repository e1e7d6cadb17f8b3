package child

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

func TestTheAddressIsFoundAsPeoplePrintIt(t *testing.T) {
	for output, want := range map[string]string{
		"listening on 127.0.0.1:7101\nmore\n":              "127.0.0.1:7101",
		"compiling\n12:00:01 Listening on [::1]:80...\r\n": "[::1]:80",
		"listening on 127.0.0.1:71":                        "", // more digits may follow
		"listening on port 7101\n":                         "",
	} {
		if got, ok := Listening(output); got != want || ok != (want != "") {
			t.Errorf("in %q it found %q, want %q", output, got, want)
		}
	}
}

func TestNoProcessOutlivesAParentThatIsKilled(t *testing.T) {
	if os.Getenv("PARENT") != "" {
		cmd := Shell("sleep 60; true")
		cmd.Stdout = os.Stdout
		if _, err := Spawn(t.Context(), cmd); err == nil {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		t.Fatal("the parent is still alive")
	}
	parent := exec.Command(os.Args[0], "-test.run", t.Name())
	// Wait ends when nobody holds the pipe to Stdout, and sleep would hold it.
	parent.Env, parent.Stdout = append(os.Environ(), "PARENT=1"), io.Discard
	start := time.Now()
	if err := parent.Run(); parent.ProcessState.ExitCode() != -1 || time.Since(start) >= time.Minute {
		t.Errorf("the parent ended with %v, and its output after %v", err, time.Since(start))
	}
}
