package main

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			steptest.Suite(t, steptest.Mode{Args: []string{"-backend", backend}})
		})
	}
}

func TestSelectBackEndTurnsTheExcessAway(t *testing.T) {
	t.Parallel()
	if served := steptest.Start(t, "-backend", "select").Crowd(1100); served < 1000 || served >= 1024 {
		t.Errorf("served %d of 1,100 clients, want a few short of 1,024", served)
	}
}

func TestASilentClientIsClosedDespiteSignals(t *testing.T) {
	t.Parallel()
	p := steptest.Start(t, "-idle", "200ms")
	p.Pester()
	start := time.Now()
	steptest.Must(t, p.Dial().ExpectEOF())
	if took := time.Since(start); took < 200*time.Millisecond {
		t.Errorf("closed after only %v", took)
	}
}

func TestATalkativeClientOutlivesASilentOne(t *testing.T) {
	t.Parallel()
	const idle = 500 * time.Millisecond
	p := steptest.Start(t, "-idle", idle.String())
	// If this process is paused, the talker falls silent too, and we start again.
	steptest.Eventually(t, "a round with no long pause", func() bool {
		spoke := time.Now()
		talker, silent := p.Dial(), p.Dial() // without resets, the talker would go first
		closed := make(chan error, 1)
		go func() { closed <- silent.ExpectEOF() }()
		for last := false; !last; time.Sleep(idle / 50) {
			last = len(closed) > 0
			now := time.Now()
			if err := talker.RoundTrip("chatter\n"); err != nil {
				if quiet := time.Since(spoke); quiet < idle {
					t.Fatalf("closed %v after it last spoke: %v", quiet, err)
				}
				return false
			}
			spoke = now
		}
		steptest.Must(t, <-closed)
		return true
	})
}

func TestStatusIsPrintedOnlyWhenItChanges(t *testing.T) {
	t.Parallel()
	p := steptest.Start(t, "-idle", "0")
	c := p.Served()
	p.WaitOutput("clients: 1\n")
	c.Close()
	p.WaitOutput("clients: 0\n")
	if !strings.HasSuffix(p.Output(), p.Addr+"\nclients: 1\nclients: 0\n") {
		t.Errorf("printed %q, want two status lines", p.Output())
	}
}

func TestSIGTERMKillsItWhereItStands(t *testing.T) {
	p := steptest.Start(t)
	p.Signal(unix.SIGTERM)
	if code := p.Wait(); code != -1 {
		t.Errorf("exit code %d, want death by signal", code)
	}
}
