package kvserver

import (
	"context"
	"fmt"
	"io"
	"log"
	"runtime"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard) // several tests get a client dropped
	m.Run()
}

// A fixture is a server on its own goroutine.
type fixture struct {
	t        *testing.T
	server   *server
	shutDown func()
}

func start(t *testing.T, config Config) fixture {
	t.Helper()
	listener, err := sock.Listen("127.0.0.1:0")
	steptest.Must(t, err)
	loop, err := ae.New("")
	steptest.Must(t, err)
	s, err := newServer(listener, loop, config)
	steptest.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.serve(ctx) }()
	t.Cleanup(func() {
		steptest.Must(t, <-done)
		steptest.Must(t, loop.Close())
	})
	return fixture{t, s, cancel}
}

// await waits for something to be true of the server, looking from its own goroutine.
func (f fixture) await(what string, done func(s *server) bool) {
	f.t.Helper()
	answer := make(chan bool, 1)
	steptest.Eventually(f.t, what, func() bool {
		steptest.Must(f.t, f.server.loop.Post(func() { answer <- done(f.server) }))
		select {
		case yes := <-answer:
			return yes
		case <-time.After(steptest.Patience):
			f.t.Fatalf("the loop stopped before %s", what)
			return false
		}
	})
}

func (f fixture) awaitBlocked(n int) {
	f.t.Helper()
	f.await(fmt.Sprint(n, " blocked clients"), func(s *server) bool { return s.stats.blocked == n })
}

// awaitKeys waits for the store to hold n keys.
func (f fixture) awaitKeys(n int) {
	f.t.Helper()
	f.await(fmt.Sprint(n, " keys"), func(s *server) bool { return s.store.Len() == n })
}

// awaitClients does not count those that the server has hung up on.
func (f fixture) awaitClients(n int) {
	f.t.Helper()
	f.await(fmt.Sprint(n, " clients"), func(s *server) bool { return s.connected() == n })
}

func (f fixture) awaitStall() {
	f.t.Helper()
	f.awaitSession("a stall", func(s *session) bool { return s.stalled })
}

// awaitSession waits for some client's session to satisfy done.
func (f fixture) awaitSession(what string, done func(*session) bool) {
	f.t.Helper()
	f.await(what, func(s *server) bool {
		for _, c := range s.clients {
			if c.session != nil && done(c.session) {
				return true
			}
		}
		return false
	})
}

// inOneTurn holds the loop while act runs, so that it then sees all the results at once.
func (f fixture) inOneTurn(act func()) {
	f.t.Helper()
	if child.OnModel() {
		f.t.Skip("skipped: what a client does reaches the model kernel a moment later")
	}
	gate := make(chan struct{})
	defer close(gate)
	steptest.Must(f.t, f.server.loop.Post(func() { gate <- struct{}{}; <-gate }))
	<-gate
	act()
}

type conn struct {
	*echocheck.Client
	t *testing.T
}

func (f fixture) dial() conn {
	f.t.Helper()
	client, err := echocheck.Dial(f.server.listener.Addr.String(), steptest.Patience)
	steptest.Must(f.t, err)
	f.t.Cleanup(func() { client.Close() })
	return conn{client, f.t}
}

func (c conn) send(request string) {
	c.t.Helper()
	steptest.Must(c.t, c.Send([]byte(request)))
}

func (c conn) expect(reply string) {
	c.t.Helper()
	steptest.Must(c.t, c.Expect([]byte(reply)))
}

func (c conn) ask(request, reply string) {
	c.t.Helper()
	c.send(request)
	c.expect(reply)
}

func (c conn) expectLast(reply string) {
	c.t.Helper()
	c.expect(reply)
	steptest.Must(c.t, c.ExpectEOF())
}

// rest returns all that is sent until the server hangs up.
func (c conn) rest() string {
	c.t.Helper()
	steptest.Must(c.t, c.SetReadDeadline(time.Now().Add(steptest.Patience)))
	all, err := io.ReadAll(c)
	steptest.Must(c.t, err)
	return string(all)
}

func (c conn) halfClose() {
	c.t.Helper()
	steptest.Must(c.t, c.CloseWrite())
}

var bulk = echocheck.Bulk

// array is a request, or a reply that is a list of strings.
func array(texts ...string) string {
	var wire strings.Builder
	fmt.Fprintf(&wire, "*%d\r\n", len(texts))
	for _, text := range texts {
		wire.WriteString(bulk(text))
	}
	return wire.String()
}

// allocatedBy returns the bytes that the whole process allocates during act.
func allocatedBy(act func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	act()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}
