package kvserver

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
)

// However a connection ends, what has arrived runs, and what has run is answered.

// sets returns n SETs of new keys, each followed by the request also.
func sets(n int, also string) string {
	var wire strings.Builder
	for i := range n {
		fmt.Fprintf(&wire, "SET k%d v\n%s", i, also)
	}
	return wire.String()
}

// awaitRead waits until the server has read all that c has sent.
func (f fixture) awaitRead(c conn) {
	f.t.Helper()
	c.awaitDelivered()
	f.await("it to be read", func(s *server) bool {
		for _, c := range s.clients {
			s.attend(c)
			s.readRest(c)
		}
		return true
	})
}

// awaitDelivered waits until the server's kernel has all that c has sent.
func (c conn) awaitDelivered() {
	c.t.Helper()
	steptest.Must(c.t, child.Watchable())
	raw, err := c.SyscallConn()
	steptest.Must(c.t, err)
	steptest.Eventually(c.t, "the requests to arrive", func() (done bool) {
		steptest.Must(c.t, raw.Control(func(fd uintptr) { done = sock.Delivered(int(fd)) }))
		return done
	})
}

func TestRequestsRunThoughNobodyReadsTheirReplies(t *testing.T) {
	const count = 10_000
	for name, ending := range map[string]struct {
		config Config
		extra  string
		end    func(conn)
	}{
		"closed":       {end: func(c conn) { c.Close() }},
		"reset":        {end: func(c conn) { _ = c.Reset() }},
		"idle timeout": {config: Config{IdleTimeout: time.Second}},
		"input limit":  {config: Config{MaxInput: 1 << 20}, extra: strings.Repeat("\n", 1<<20)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := start(t, ending.config)
			c := f.dial()
			c.send(array("SET", "page", large()[:2000]) + sets(count, "GET page\n") + ending.extra)
			if ending.end != nil {
				f.awaitStall()
				f.awaitRead(c)
				ending.end(c)
			}
			f.awaitKeys(count + 1)
			f.awaitClients(0)
		})
	}
}

func TestRequestsStillInTheKernelRunAfterAReset(t *testing.T) {
	f := start(t, Config{})
	c := f.withLargeValue()
	c.send("GET large\n")
	f.awaitStall()
	f.inOneTurn(func() {
		c.send(strings.Repeat("\n", readSize) + sets(100, "")) // more than one read takes
		c.awaitDelivered()
		steptest.Must(t, c.Reset())
	})
	f.awaitKeys(101)
}

func TestRequestsStillInTheKernelRunAtShutdown(t *testing.T) {
	steptest.Must(t, child.Watchable()) // awaitDelivered cannot skip from the loop's goroutine
	f := start(t, Config{})
	accepted, queued := f.dial(), conn{}
	accepted.ask("PING\n", "+PONG\r\n")
	f.await("the shutdown", func(s *server) bool {
		queued = f.dial()
		for _, c := range []conn{accepted, queued} {
			c.send("ECHO last\n")
			c.awaitDelivered()
		}
		s.shutDown()
		return true
	})
	accepted.expectLast(bulk("last"))
	queued.expectLast(bulk("last"))
}

func TestTheOutputLimitLosesNoEarlierReplyAndNoLaterRequest(t *testing.T) {
	t.Parallel()
	f := start(t, Config{MaxOutput: 1 << 20})
	c := f.withLargeValue()
	c.send("INCR n\nGET large\n" + sets(3, ""))
	c.expectLast(":1\r\n")
	f.awaitKeys(5)
}

// The jobs are in the server's kernel when the connection ends. The client has been
// quiet for over a second, then reads slowly, and sends as it reads.
func TestPoppedJobsReachAClientThatIsStillSending(t *testing.T) {
	if child.OnModel() {
		t.Skip("skipped: the model kernel's buffers do not hold a megabyte")
	}
	const jobs = 1000
	job := large()[:1000]
	for name, ending := range map[string]struct {
		config         Config
		request, reply string
		signal         bool
	}{
		"shutdown":       {signal: true},
		"idle timeout":   {config: Config{IdleTimeout: time.Second}},
		"QUIT":           {request: "QUIT\n", reply: "+OK\r\n"},
		"protocol error": {request: "*x\r\n", reply: "-ERR Protocol error: invalid multibulk length\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := start(t, ending.config)
			c := f.dial()
			c.ask(array(append([]string{"RPUSH", "jobs"}, slices.Repeat([]string{job}, jobs)...)...), ":1000\r\n")
			c.send(strings.Repeat("LPOP jobs\n", jobs) + ending.request)
			f.awaitKeys(0)
			f.await("a quiet second", func(s *server) bool {
				for _, c := range s.clients {
					return time.Since(s.started)-c.lastActive > quietTime*13/10
				}
				return true
			})
			if ending.signal {
				f.shutDown()
				f.await("the shutdown", func(s *server) bool { return s.stopping })
			}
			for part := range slices.Chunk([]byte(strings.Repeat(bulk(job), jobs)+ending.reply), 64<<10) {
				_, _ = io.WriteString(c, "\n")
				steptest.Must(t, c.Expect(part))
			}
		})
	}
}

func TestShutdownDoesNotWaitForAQuietClientThatHasEverything(t *testing.T) {
	steptest.NeedLinux(t)
	f := start(t, Config{})
	f.dial()
	f.awaitClients(1)
	f.await("the shutdown", func(s *server) bool {
		for _, c := range s.clients {
			c.lastActive -= quietTime
		}
		s.shutDown()
		if s.beforeSleep(); len(s.clients) > 0 {
			t.Error("the client is still open")
		}
		return true
	})
}

func TestEveryClientInALongQueueIsAnsweredAtShutdown(t *testing.T) {
	const queued = 1100   // more than one call accepts
	steptest.NeedLinux(t) // whose queue is that long
	if child.DescriptorLimit() < 3*queued {
		t.Skip("skipped: the descriptor limit is too low")
	}
	f := start(t, Config{})
	var clients []conn
	f.inOneTurn(func() {
		for range queued {
			clients = append(clients, f.dial())
			clients[len(clients)-1].send("PING\n")
		}
		f.server.shutDown() // the loop's goroutine is held
	})
	for _, c := range clients {
		c.expectLast("+PONG\r\n")
		c.Close()
	}
}
