//go:build linux && exercise

package main

import (
	"fmt"
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/steptest"
	"eventloop/step02-busy-poll/echo"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/04-epoll.md#level-and-edge"
	check.That(t, "three bufferfuls that arrive together all come back", func(t *testing.T) {
		t.Helper()
		burst(t, 3)
	})
	check.That(t, "a client with more than its share is served over several turns", func(t *testing.T) {
		t.Helper()
		burst(t, 3*maxSteps+1)
	})
	check.That(t, "one call goes on until EAGAIN, or until the share is spent", func(t *testing.T) {
		t.Helper()
		for _, n := range []int{3, maxSteps + 1} {
			check.Equal(t, fmt.Sprintf("steps that move bytes in the first call, with %d bufferfuls waiting", n),
				burst(t, n)[0], min(n, maxSteps))
		}
	})
	check.Echo(t, check.Mode{
		Silent:  "drain does not step the client",
		Stalled: "drain does not call rewatch when interest(c) has changed",
		Wasted:  "drain steps other clients than c",
	})
}

// burst queues n steps' worth of input, and drains whenever epoll says to.
// It returns how many steps each call took.
func burst(t *testing.T, n int) (calls []int) {
	t.Helper()
	// A packet socket gives one send to each read, so bytes count steps.
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET, 0)
	steptest.Must(t, err)
	ours, theirs := steptest.Adopt(t, fds[0]), steptest.Adopt(t, fds[1])
	epfd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	steptest.Must(t, err)
	defer unix.Close(epfd)
	s := &server{epfd: epfd, clients: map[int]*echo.Conn{}}
	steptest.Must(t, s.add(ours.FD))
	for range n {
		theirs.Send("x")
	}
	for echoed := 0; echoed < n; {
		ready, err := unix.EpollWait(epfd, make([]unix.EpollEvent, 1), 0)
		steptest.Must(t, err)
		if ready == 0 {
			check.Fail(t, fmt.Sprintf("all %d bufferfuls come back", n),
				"%d did; the rest are unread, and epoll has no event to bring us back", echoed)
		}
		s.drain(s.clients[ours.FD])
		steps := len(theirs.Drain())
		if echoed += steps; steps > maxSteps {
			check.Fail(t, fmt.Sprintf("at most %d steps in one call of drain", maxSteps), "it took %d", steps)
		}
		calls = append(calls, steps)
	}
	return calls
}
