package check

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

// Main is the body of TestMain for an exercise that is a server.
func Main(m *testing.M, main func()) {
	steptest.Main(m, func() {
		guardMemory()
		reportCPU()
		main()
	})
}

// A Server is the learner's program, running as a process.
type Server struct {
	*steptest.Process
	t *testing.T
}

// Serving is [That] for a fact about a freshly started server.
func Serving(t *testing.T, fact string, test func(t *testing.T, s Server)) {
	t.Helper()
	// Each wait has its own deadline. This one is for a server that trickles.
	within(t, 5*Patience, fact, func(t *testing.T) {
		t.Helper()
		test(t, Server{steptest.Start(t), t})
	})
}

// Dial connects a client, which is closed when the check ends.
func (s Server) Dial() *echocheck.Client {
	s.t.Helper()
	c, err := echocheck.Dial(s.Addr, Patience)
	if errors.Is(err, syscall.EMFILE) {
		s.t.Skip("skipped: needs a higher limit on open files (ulimit -Hn)")
	}
	NoError(s.t, "a client can connect", err)
	s.t.Cleanup(func() { c.Close() })
	return c
}

func (s Server) listening() bool {
	c, err := echocheck.Dial(s.Addr, Patience)
	if err == nil {
		c.Close()
	}
	return !errors.Is(err, syscall.ECONNREFUSED)
}

// Served connects a client and proves that the server is echoing for it.
func (s Server) Served() *echocheck.Client {
	s.t.Helper()
	c := s.Dial()
	NoError(s.t, "a new client's line comes back", c.RoundTrip("hello\n"))
	return c
}

// Crowd connects n echo clients, and returns how many were served. The rest
// must be turned away, and not left waiting.
func (s Server) Crowd(n int) (served int) {
	s.t.Helper()
	first := s.Served()
	for i := 2; i <= n; i++ {
		err := s.Dial().RoundTrip("hello\n")
		if err == nil {
			served++
		} else if strings.Contains(err.Error(), "nothing for") {
			Fail(s.t, fmt.Sprintf("client %d is served or closed", i), "%v", err)
		}
	}
	NoError(s.t, "the first client is still served", first.RoundTrip("still here\n"))
	return served + 1
}

func soon(done func() bool) bool {
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
