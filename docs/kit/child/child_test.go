package child

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestTheAddressIsFoundAsPeoplePrintIt(t *testing.T) {
	for output, want := range map[string]string{
		"listening on 127.0.0.1:7101\nmore\n":              "127.0.0.1:7101",
		"compiling\n12:00:01 Listening on [::1]:80...\r\n": "[::1]:80",
		"listening on 127.0.0.1:71":                        "", // more digits may follow
		"listening on  127.0.0.1:7101\n":                   "127.0.0.1:7101",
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

// fakeServer runs this test again, as a server that says greeting and then calls rest.
func fakeServer(t *testing.T, greeting string, rest func()) (*Server, error) {
	t.Helper()
	if Watchable() != nil {
		t.Skip("skipped: only Linux says who holds a listener")
	} else if os.Getenv("SERVER") != "" {
		ln, _ := net.Listen("tcp", "127.0.0.1:0")
		defer ln.Close()
		_ = exec.Command("sleep", "60").Start()
		fmt.Println(greeting, ln.Addr(), "as", os.Getpid())
		rest()
	}
	return Serve(t.Context(), Shell(`SERVER=1 "$@"; :`, os.Args[0], "-test.run", t.Name()), Listening)
}

func TestTheServerIsNeitherItsShellNorItsHelper(t *testing.T) {
	s, err := fakeServer(t, "listening on", func() { time.Sleep(time.Minute) })
	if err != nil {
		t.Fatal(err)
	}
	defer s.Stop()
	if !strings.Contains(s.Output(), fmt.Sprintln("as", s.PID)) {
		t.Errorf("process %d is watched, but the server said %q", s.PID, s.Output())
	}
}

func TestABusyServerThatSaysTheWrongThingIsNotTakenForACompiler(t *testing.T) {
	_, err := fakeServer(t, "listening at", func() {
		for start := time.Now(); time.Since(start) < 30*time.Second; {
			runtime.Gosched()
		}
		os.Exit(0)
	})
	if err == nil || !strings.Contains(err.Error(), "it has not printed the line") {
		t.Errorf("got %v", err)
	}
}
