package sock_test

import (
	"log"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
)

func listen(t *testing.T) *sock.Listener {
	t.Helper()
	ln, err := sock.Listen("127.0.0.1:0")
	steptest.Must(t, err)
	t.Cleanup(ln.Close)
	return ln
}

func connect(t *testing.T, ln *sock.Listener) {
	t.Helper()
	if c, err := echocheck.Dial(ln.Addr.String(), steptest.Patience); err != nil {
		t.Error(err)
	} else {
		t.Cleanup(func() { c.Close() })
	}
}

// onLog is a log that calls a function.
type onLog func(line string)

func (f onLog) Write(text []byte) (int, error) {
	f(string(text))
	return len(text), nil
}

// starve lets the process open no descriptor numbered limit or above, until
// restore is called or the test ends.
func starve(t *testing.T, limit int, logged onLog) (restore func()) {
	t.Helper()
	var usual unix.Rlimit
	steptest.Must(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &usual))
	restore = func() { _ = unix.Setrlimit(unix.RLIMIT_NOFILE, &usual) }
	t.Cleanup(func() { restore(); log.SetOutput(os.Stderr) })
	log.SetOutput(logged)
	low := usual
	for low.Cur = 0; int(low.Cur) < limit; { // its type differs between systems
		low.Cur++
	}
	steptest.Must(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &low))
	return restore
}

func TestAcceptOutlastsAShortageThatTheSpareCannotCure(t *testing.T) {
	for _, system := range []string{"Linux keeps the queued client", "macOS drops it"} {
		t.Run(system, func(t *testing.T) {
			ln, met := listen(t), make(chan struct{})
			if strings.HasPrefix(system, "Linux") { // otherwise the queue is as macOS leaves it
				connect(t, ln)
			}
			restore := starve(t, 3, func(string) { close(met) })
			var relief sync.WaitGroup
			defer relief.Wait()
			relief.Go(func() {
				select {
				case <-met:
					time.Sleep(20 * time.Millisecond) // how long the shortage lasts
				case <-time.After(time.Second): // macOS says nothing until a client comes
				}
				restore()
				connect(t, ln)
			})
			fd, err := ln.Accept()
			if err != nil {
				t.Fatalf("Accept gave up: %v", err)
			}
			unix.Close(fd)
		})
	}
}

// On macOS the accept that fails also drops the client. The next finds nobody,
// as it does here.
func TestAFullTableIsLoggedThoughNoClientIsLeftInTheQueue(t *testing.T) {
	steptest.NeedLinux(t)
	ln := listen(t)
	steptest.Must(t, unix.SetNonblock(ln.FD, true))
	lowestFree, err := unix.Dup(ln.FD)
	steptest.Must(t, err)
	unix.Close(lowestFree)
	var logged string
	starve(t, lowestFree, func(line string) { logged += line })
	ln.AcceptPending()
	if want := "turning clients away: too many open files"; !strings.Contains(logged, want) {
		t.Errorf("logged %q, want %q", logged, want)
	}
}

func TestAcceptReturnsAClient(t *testing.T) {
	ln := listen(t)
	connect(t, ln)
	fd, err := ln.Accept()
	steptest.Must(t, err)
	unix.Close(fd)
}

// strace can make a call fail. This runs the test above, with its first accept failing.
func TestAcceptCarriesOnAfterAnErrorThatWillPass(t *testing.T) {
	steptest.NeedLinux(t)
	if err := exec.Command("strace", "true").Run(); err != nil {
		t.Skip("skipped: needs strace:", err)
	}
	for errno := range strings.FieldsSeq("ENETDOWN EPROTO ENOPROTOOPT EHOSTDOWN ENONET EHOSTUNREACH " +
		"EOPNOTSUPP ENETUNREACH ENOBUFS ENOMEM EPERM ETIMEDOUT") {
		out, err := exec.Command("strace", "-fqq", "-e", "trace=accept4", "-e", "inject=accept4:when=1:error="+errno,
			os.Args[0], "-test.run", "^TestAcceptReturnsAClient$").CombinedOutput()
		if err != nil || !strings.Contains(string(out), "INJECTED") {
			t.Errorf("%s: %v\n%s", errno, err, out)
		}
	}
}

func TestAcceptGivesUpOnAClosedListener(t *testing.T) {
	ln := listen(t)
	ln.Close()
	if fd, err := ln.Accept(); err == nil {
		t.Errorf("accepted descriptor %d", fd)
	}
}

func TestNoChildProcessInheritsASocket(t *testing.T) {
	steptest.NeedLinux(t)
	stop := make(chan struct{})
	var server sync.WaitGroup
	defer server.Wait()
	defer close(stop)
	server.Go(func() {
		for {
			select {
			case <-stop:
				return
			default:
				serveOne(t)
			}
		}
	})
	for i := range 150 {
		list, err := exec.Command("ls", "-l", "/proc/self/fd/").Output()
		steptest.Must(t, err)
		if strings.Contains(string(list), "socket:") {
			t.Fatalf("child %d has:\n%s", i, list)
		}
	}
}

func serveOne(t *testing.T) {
	t.Helper()
	ln, err := sock.Listen("127.0.0.1:0")
	if err != nil {
		t.Error(err)
		return
	}
	defer ln.Close()
	if c, err := echocheck.Dial(ln.Addr.String(), steptest.Patience); err == nil {
		fd, _ := ln.Accept()
		_ = c.Reset() // so that no port is left waiting
		unix.Close(fd)
	}
}
