package main

import (
	"testing"

	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) { steptest.Suite(t, steptest.Mode{Args: []string{"-backend", backend}}) })
	}
}

func TestSelectBackEndTurnsTheExcessAway(t *testing.T) {
	p := steptest.Start(t, "-backend", "Select")
	if served := p.Crowd(1100); served < 1000 || served >= 1024 {
		t.Errorf("served %d of 1,100 clients, want a few short of 1,024", served)
	}
	p.WaitOutput("select stops at descriptor 1023")
}

func TestAnUnknownBackEndIsRefusedWithTheChoices(t *testing.T) {
	steptest.Refuses(t, `no back end "iocp" here: choose `+poller.Names()[0], "-backend", "iocp")
}

func TestASilentClientStaysWhileTheLoopSleeps(t *testing.T) {
	p := steptest.Start(t)
	c := p.Served()
	open := p.Descriptors()
	p.WaitIdle()
	if p.Descriptors() != open {
		t.Error("the server closed something")
	}
	steptest.Must(t, c.RoundTrip("still here\n"))
}
