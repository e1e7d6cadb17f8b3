package steptest

import (
	"errors"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
)

// Must ends the test if err is not nil: as skipped, if it is an [echocheck.Skipped].
func Must(tb testing.TB, err error) {
	tb.Helper()
	if why, ok := errors.AsType[echocheck.Skipped](err); ok {
		tb.Skip("skipped:", why)
	} else if err != nil {
		tb.Fatal(err)
	}
}

// NeedLinux skips the rest of a test on other systems.
func NeedLinux(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS != "linux" {
		Must(tb, child.NeedsLinux)
	}
}

// Eventually waits for done to report true.
func Eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	if !echocheck.Soon(Patience, done) {
		t.Fatalf("waited %v for %s", Patience, what)
	}
}

// An End is one end of a non-blocking socket pair or pipe. It is closed when
// the test ends, unless the test has closed it.
type End struct {
	FD int
	tb testing.TB
}

// SocketPair returns two connected sockets.
func SocketPair(tb testing.TB) (a, b *End) {
	tb.Helper()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	Must(tb, err)
	return Adopt(tb, fds[0]), Adopt(tb, fds[1])
}

// Pipe returns the two ends of a pipe.
func Pipe(tb testing.TB) (reader, writer *End) {
	tb.Helper()
	var fds [2]int
	Must(tb, unix.Pipe(fds[:]))
	return Adopt(tb, fds[0]), Adopt(tb, fds[1])
}

// Adopt makes an End of any descriptor.
func Adopt(tb testing.TB, fd int) *End {
	tb.Helper()
	e := &End{fd, tb}
	tb.Cleanup(e.Close)
	unix.CloseOnExec(fd)
	Must(tb, unix.SetNonblock(fd, true))
	return e
}

// Send writes a short text.
func (e *End) Send(text string) {
	e.tb.Helper()
	_, err := unix.Write(e.FD, []byte(text))
	Must(e.tb, err)
}

// Fill writes until there is no more room, and returns how much that took.
func (e *End) Fill() (total int) {
	for buf := make([]byte, 4096); ; {
		n, err := unix.Write(e.FD, buf)
		if err != nil {
			return total
		}
		total += n
	}
}

// Drain reads until there is nothing left, and returns it all.
func (e *End) Drain() string {
	var all []byte
	for buf := make([]byte, 64<<10); ; {
		n, _ := unix.Read(e.FD, buf)
		if n <= 0 {
			return string(all)
		}
		all = append(all, buf[:n]...)
	}
}

// Close closes the descriptor. Closing twice is harmless.
func (e *End) Close() {
	unix.Close(e.FD)
	e.FD = -1
}
