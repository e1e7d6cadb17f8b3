//go:build linux

package main

import (
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/steptest"
	"eventloop/step02-busy-poll/echo"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) { steptest.Suite(t, steptest.Mode{}) }

func TestEchoEdgeTriggered(t *testing.T) { steptest.Suite(t, steptest.Mode{Args: []string{"-edge"}}) }

func TestSelectsLimitIsGone(t *testing.T) {
	if served := steptest.Start(t).Crowd(1100); served != 1100 {
		t.Errorf("served %d of 1,100 clients", served)
	}
}

func TestDrainStopsAtItsShareAndIsCalledAgain(t *testing.T) {
	// A packet socket gives one send to each read, so a share is soon spent.
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET, 0)
	steptest.Must(t, err)
	ours, theirs := steptest.Adopt(t, fds[0]), steptest.Adopt(t, fds[1])
	ep := newInstance(t)
	s, c := &server{epfd: ep.fd, edge: true}, &echo.Conn{FD: ours.FD}
	ep.add(ours, s.interest(c))
	for range maxSteps + 3 {
		theirs.Send("x")
	}

	for _, want := range []int{maxSteps, 3} {
		ep.expect("IN")
		s.drain(c)
		if got := len(theirs.Drain()); got != want {
			t.Errorf("one turn echoed %d bytes, want %d", got, want)
		}
	}
	ep.expect("")
}
