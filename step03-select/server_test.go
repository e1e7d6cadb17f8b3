package main

import (
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) { steptest.Suite(t, steptest.Mode{}) }

func TestClientsPastDescriptor1023AreTurnedAway(t *testing.T) {
	p := steptest.Start(t)
	if served := p.Crowd(1100); served < 1000 || served >= 1024 {
		t.Errorf("served %d of 1,100 clients, want a few short of 1,024", served)
	}
	p.WaitOutput("select cannot watch descriptor 1024")
}

func TestSelectWritesOverItsSets(t *testing.T) {
	quiet, _ := steptest.SocketPair(t)
	ready, peer := steptest.SocketPair(t)
	peer.Send("x")
	var reads unix.FdSet
	reads.Set(quiet.FD)
	reads.Set(ready.FD)
	_, err := unix.Select(max(quiet.FD, ready.FD)+1, &reads, nil, nil, &unix.Timeval{})
	steptest.Must(t, err)
	if reads.IsSet(quiet.FD) || !reads.IsSet(ready.FD) {
		t.Errorf("quiet is in the set: %v, ready: %v; want only ready", reads.IsSet(quiet.FD), reads.IsSet(ready.FD))
	}
}
