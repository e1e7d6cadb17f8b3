package main

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) {
	if child.OnModel() {
		t.Skip("skipped: the model kernel does not share a port")
	}
	for _, args := range [][]string{{"-loops", "4"}, {"-loops", "4", "-shared"}} {
		p := steptest.Start(t, args...)
		c, data := p.Served(), echocheck.Numbered()
		sent := data[:c.Stall(data)]
		if served := p.Crowd(50); served != 50 {
			t.Errorf("%v: served %d of 50 clients", args, served)
		}
		steptest.Must(t, c.Expect(sent))
		p.WaitIdle()
	}
}

func TestLinuxDealsClientsToEveryLoop(t *testing.T) {
	steptest.Must(t, child.Watchable())
	p := steptest.Start(t, "-loops", "4")
	p.Served() // so every loop is listening
	p.Crowd(200)
	p.Signal(unix.SIGTERM)
	if code := p.Wait(); code != 0 || strings.Count(p.Output(), "accepted") != 4 || strings.Contains(p.Output(), "accepted 0") {
		t.Errorf("exit code %d, and it printed:\n%s", code, p.Output())
	}
}

func TestASecondCopyCannotShareThePort(t *testing.T) {
	if child.OnModel() {
		t.Skip("skipped: the model kernel does not share a port")
	}
	p := steptest.Start(t, "-loops", "2")
	p.Served()
	steptest.Refuses(t, "address already in use", "-addr", p.Addr)
}

// BenchmarkHerd connects one client at a time to 32 sleeping loops, and counts
// how often a thread of this process has to go back to sleep.
func BenchmarkHerd(b *testing.B) {
	for _, listeners := range []string{"shared", "reuseport"} {
		b.Run(listeners, func(b *testing.B) {
			ln, err := sock.Listen(":0")
			steptest.Must(b, err)
			workers, err := hire(ln, 32, listeners == "shared")
			steptest.Must(b, err)
			ctx, stop := context.WithCancel(b.Context())
			var running sync.WaitGroup
			running.Go(func() { run(ctx, workers) })
			defer running.Wait()
			defer stop()

			var before, after unix.Rusage
			steptest.Must(b, unix.Getrusage(unix.RUSAGE_SELF, &before))
			for b.Loop() {
				c, err := echocheck.Dial(ln.Addr.String(), steptest.Patience)
				steptest.Must(b, err)
				steptest.Must(b, c.RoundTrip("hello\n"))
				steptest.Must(b, c.Reset())
				time.Sleep(time.Millisecond) // time for every loop to fall asleep again
			}
			steptest.Must(b, unix.Getrusage(unix.RUSAGE_SELF, &after))
			b.ReportMetric(0, "ns/op") // it would be mostly that pause
			b.ReportMetric(float64(after.Nvcsw-before.Nvcsw)/float64(b.N), "switches/client")
		})
	}
}
