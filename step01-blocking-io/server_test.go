package main

import (
	"errors"
	"os"
	"testing"
	"time"

	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) { steptest.Suite(t, steptest.Mode{OneAtATime: true}) }

func TestEchoWithThreads(t *testing.T) { steptest.Suite(t, steptest.Mode{Args: []string{"-threads"}}) }

func TestSecondClientWaitsForTheFirst(t *testing.T) {
	p := steptest.Start(t)
	first, second := p.Served(), p.Dial()
	steptest.Must(t, second.Send([]byte("anyone?\n")))
	steptest.Must(t, first.RoundTrip("still me\n"))

	steptest.Must(t, second.SetReadDeadline(time.Now().Add(100*time.Millisecond)))
	if n, err := second.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("the second client read %d bytes and %v, want it kept waiting", n, err)
	}
	first.Close()
	steptest.Must(t, second.Expect([]byte("anyone?\n")))
}

func TestEveryClientCostsAThread(t *testing.T) {
	p := steptest.Start(t, "-threads")
	for range 100 {
		p.Served()
	}
	if threads := len(p.Threads()); threads <= 100 {
		t.Errorf("100 clients have %d threads, want one each and more", threads)
	}
}

func TestClientsBeyondTheThreadLimitAreTurnedAway(t *testing.T) {
	p := steptest.Start(t, "-threads")
	if got, want := p.Crowd(threadLimit()+20), threadLimit(); got != want {
		t.Errorf("served %d clients, want %d", got, want)
	}
	p.WaitOutput("threads are in use")
}
