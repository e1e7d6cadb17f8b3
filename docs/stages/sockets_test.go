//go:build exercise

package stages

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
)

// at is the server's command, for one address.
func at(addr string) *exec.Cmd { return child.Shell(os.Getenv("EVENTLOOP_CMD"), "-addr", addr) }

func TestStage01Listen(t *testing.T) {
	check.Reading = "docs/01-blocking-io.md#a-whole-server"
	const moment = 30 * time.Millisecond // for the server to accept, and perhaps to close
	check.Serving(t, "it says where it listens, and clients can connect there", func(t *testing.T, s check.Server) {
		if !strings.HasPrefix(s.Addr, "127.0.0.1:") {
			fail(t, "given -addr 127.0.0.1:0, it listens on 127.0.0.1", "the address passed to bind, or the one printed, has no host",
				"it says that it listens on %s", s.Addr)
		}
		for range 3 {
			c, err := echocheck.Dial(s.Addr, check.Patience)
			must(t, "three clients, one after another, can connect to "+s.Addr, err,
				"listen was not called, the port printed is not the real one, or main returns where it should accept in a loop")
			time.Sleep(moment)
			c.Patience = time.Millisecond
			if _, err := c.Receive(make([]byte, 1)); child.OnModel() && errors.Is(err, syscall.ECONNRESET) {
				must(t, "a client can connect to "+s.Addr, err, "listen was not called") // the model's port is open from bind onwards
			}
			c.Close()
		}
	})
	check.Serving(t, "port 0 means any free port", func(t *testing.T, _ check.Server) {
		second, err := child.Serve(t.Context(), at("127.0.0.1:0"), child.Listening)
		must(t, "a second copy, also given -addr 127.0.0.1:0, listens on another port", err, check.AddressIgnored)
		second.Stop()
	})
	check.Serving(t, "a port that is in use is an error", func(t *testing.T, s check.Server) {
		const expected = "a second copy, given the first one's port, exits with a status other than 0"
		second, err := child.Spawn(t.Context(), at(s.Addr))
		check.NoError(t, "a second copy starts", err)
		defer second.Stop()
		listens := func(output string) bool { _, ok := child.Listening(output); return ok }
		ctx, cancel := context.WithTimeout(t.Context(), 5*check.Patience) // it may have to compile first
		defer cancel()
		if second.Await(ctx, listens) == nil || ctx.Err() != nil {
			fail(t, expected, "the error from bind is ignored, SO_REUSEPORT is set, or the port in -addr is not used",
				"it carried on, and printed %s", check.Show(second.Output()))
		} else if second.Wait() == nil {
			fail(t, expected, "main returns after the error; use log.Fatal", "its status was 0")
		}
	})
	check.Serving(t, "a restarted server gets its port back", func(t *testing.T, s check.Server) {
		if runtime.GOOS == "js" {
			t.Skip("skipped: in a browser a port is free at once, with or without SO_REUSEADDR")
		}
		s.Dial()
		time.Sleep(moment)
		s.Kill()
		s.Wait()
		again, err := child.Serve(t.Context(), at(s.Addr), child.Listening)
		must(t, "after it is killed with a client connected, it starts again on "+s.Addr, err, "SO_REUSEADDR is not set before bind")
		defer again.Stop()
		check.Equal(t, "the address that it prints", again.Addr, s.Addr)
	})
}

func TestStage02Echo(t *testing.T) {
	check.Reading = "docs/01-blocking-io.md#serving"
	check.Mode{
		Silent: "the server never reaches write, waits for more input first, or uses the listener's descriptor for the client's",
		Lost:   "the count that write returns is not used",
	}.Run(t, "a line comes back", "one client follows another", "any bytes come back, in any pieces",
		"a half-closed client gets every byte, then end of file", "a reset harms nobody else", "a client that leaves is closed")
}

func TestStage03ManyClients(t *testing.T) {
	check.Reading = "docs/02-busy-poll.md#the-idea-not-now"
	check.Serving(t, "a client that pauses is kept", func(t *testing.T, s check.Server) {
		c := s.Dial()
		for range 3 {
			time.Sleep(20 * time.Millisecond) // for a read to find nothing
			ask(t, c, "hello\n", "hello\n", "EAGAIN from read or accept is taken for a failure, where it only means \"not now\"")
		}
	})
	check.Mode{}.Run(t, "many clients are served at once", "a client that sends flat out holds nobody up")
	check.Serving(t, "more clients do not mean more threads", func(t *testing.T, s check.Server) {
		const clients = 100
		s.Served()
		before := s.Usage().Threads
		s.Crowd(clients)
		if after := s.Usage().Threads; after-before > clients/2 {
			fail(t, "100 more clients need no more threads", "each client has a goroutine or a thread that blocks in read",
				"the threads went from %d to %d", before, after)
		}
	})
}

func TestStage04SlowReader(t *testing.T) {
	check.Reading = "docs/02-busy-poll.md#what-the-thread-used-to-remember"
	check.Mode{}.Run(t, "a client that never reads holds nobody up", "a slow reader gets every byte",
		"a slow reader gets nobody else's bytes", "a client that never reads costs bounded memory",
		"a reused descriptor number starts afresh")
}

func TestStage05Sleep(t *testing.T) {
	check.Reading = "docs/03-select.md#the-code"
	check.Mode{}.Run(t, "a server with nothing to do sleeps", "only the clients that are ready are read",
		"signals do no harm", "1,100 clients are served or turned away")
	check.Serving(t, "it does not wake to look", func(t *testing.T, s check.Server) {
		s.Served()
		neverWakes(t, s, "while its client is silent", "the wait has a timeout, or the loop calls time.Sleep")
	})
}

func TestStage06Crowd(t *testing.T) {
	check.Reading = "docs/04-epoll.md#the-code"
	check.Serving(t, "4,000 clients are served at once", gatherCrowd)
	check.Serving(t, "silent clients do not make an echo cost more", func(t *testing.T, s check.Server) {
		if child.Watchable() != nil {
			takesAsLong(t, s, "each turn makes a call for every client, or gives them all to the kernel, as poll does")
		}
		costsTheSame(t, s, "each turn walks over all the clients, or gives them all to the kernel, as poll does")
	})
}

func TestStage07StalledWrite(t *testing.T) {
	check.Reading = "docs/04-epoll.md#keeping-the-kernel-up-to-date"
	check.Mode{}.Run(t, "a stalled write does not make the server spin")
}
