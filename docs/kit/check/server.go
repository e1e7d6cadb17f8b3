package check

import (
	"strings"
	"testing"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

// Main is the body of TestMain for an exercise that is a server. Without it,
// the server is the shell command in $EVENTLOOP_CMD.
func Main(m *testing.M, main func()) { steptest.Main(m, main) }

// AddressIgnored is why a program that was given port 0 may find its port in use.
const AddressIgnored = "flag.Parse is not called, or the port in -addr is not used"

// A Server is the learner's program, running as a process.
type Server struct {
	*steptest.Process
	t *testing.T
}

// Serving is [That] for a fact about a server, freshly started with args.
func Serving(t *testing.T, fact string, test func(t *testing.T, s Server), args ...string) {
	t.Helper()
	// Each wait has its own deadline. This one is for a server that trickles.
	Within(t, 20*Patience, fact, func(t *testing.T) {
		t.Helper()
		p, err := steptest.Launch(t, 0, args...)
		if err != nil && strings.Contains(err.Error(), "flag provided but not defined") {
			err = Because(err, "the program does not have that flag yet; define it before flag.Parse")
		} else if err != nil && strings.Contains(err.Error(), "already in use") {
			err = Because(err, AddressIgnored)
		}
		given := strings.Join(append([]string{"given -addr 127.0.0.1:0"}, args...), " ")
		NoError(t, given+`, the server prints "listening on 127.0.0.1:PORT" and keeps running`, err)
		p.Patience, p.Judge = Patience, func(expected string, err error) { NoError(t, expected, err) }
		p.GuardMemory()
		test(t, Server{p, t})
	})
}

// Crowd connects n echo clients, which stay, and returns how many were served.
// The rest must be turned away, and not left waiting.
func (s Server) Crowd(n int) (served int) {
	s.t.Helper()
	first := s.Served()
	rest, err := s.Gather(n-1, echocheck.Hello)
	NoError(s.t, "each client is served or closed", err)
	NoError(s.t, "the first client is still served", first.RoundTrip("still here\n"))
	return 1 + len(rest)
}

// Sleeps fails, giving the likely cause, unless the server stops using the CPU.
func (s Server) Sleeps(when, cause string) {
	s.t.Helper()
	NoError(s.t, "the server sleeps "+when, Because(echocheck.AwaitSleep(s.Target().Process, Patience), cause))
}
