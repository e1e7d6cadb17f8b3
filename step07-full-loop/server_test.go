package main

import (
	"errors"
	"io"
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			steptest.Suite(t, steptest.Mode{Args: []string{"-echo", "-backend", backend}})
		})
	}
}

func TestEchoOnSelectTurnsTheExcessAway(t *testing.T) {
	if served := steptest.Start(t, "-echo", "-backend", "select").Crowd(1100); served < 1000 || served >= 1024 {
		t.Errorf("served %d of 1,100 clients, want a few short of 1,024", served)
	}
}

func TestEchoHonoursMaxClients(t *testing.T) {
	if served := steptest.Start(t, "-echo", "-maxclients", "5").Crowd(8); served != 5 {
		t.Errorf("served %d clients, want 5", served)
	}
}

func TestEchoHonoursTimeout(t *testing.T) {
	steptest.Must(t, steptest.Start(t, "-echo", "-timeout", "20ms").Dial().ExpectEOF())
}

func TestEchoStopsCleanlyOnASignal(t *testing.T) {
	for _, sig := range []unix.Signal{unix.SIGINT, unix.SIGTERM} {
		p := steptest.Start(t, "-echo")
		p.Signal(sig)
		if code := p.Wait(); code != 0 {
			t.Errorf("%v: exit code %d, want 0", sig, code)
		}
	}
}

func TestEchoSendsWhatItOwesBeforeItStops(t *testing.T) {
	p := steptest.Start(t, "-echo")
	c, stuck, data := p.Served(), p.Served(), echocheck.Numbered()
	stuck.Stall(data)
	c.Stall(data)
	p.Signal(unix.SIGTERM)
	steptest.Eventually(t, "the listener to close", func() bool {
		late, err := echocheck.Dial(p.Addr, steptest.Patience)
		return err != nil || late.Close() != nil
	})
	for buf := make([]byte, 1<<20); ; {
		if _, err := c.Receive(buf); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatalf("the echo was cut off: %v", err)
		}
	}
	if code := p.Wait(); code != 0 { // the stuck client cannot keep it
		t.Errorf("exit code %d, want 0", code)
	}
}
