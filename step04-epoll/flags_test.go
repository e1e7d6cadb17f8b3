//go:build linux

package main

// These tests ask the kernel what epoll's flags mean. Chapter 4 quotes them.

import (
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/steptest"
)

func TestFlagINMeansTheReceiveBufferIsNotEmpty(t *testing.T) {
	ep := newInstance(t)
	ours, theirs := steptest.SocketPair(t)
	ep.add(ours, unix.EPOLLIN)
	ep.expect("")
	theirs.Send("hello")
	ep.expect("IN")
	ep.expect("IN") // still unread, so reported again
	ours.Drain()
	ep.expect("")
}

func TestFlagOUTMeansTheSendBufferHasRoom(t *testing.T) {
	ep := newInstance(t)
	ours, theirs := steptest.SocketPair(t)
	ep.add(ours, unix.EPOLLOUT)
	ep.expect("OUT") // at once, though we have nothing to say
	ours.Fill()
	ep.expect("")
	theirs.Drain()
	ep.expect("OUT")
}

func TestFlagOUTWantsMoreRoomThanWriteDoes(t *testing.T) {
	ep := newInstance(t)
	ours, _ := tcpPair(t)
	ep.add(ours, unix.EPOLLOUT)
	for len(ep.wait(1, 0)) > 0 {
		ours.Send(strings.Repeat("x", 1000))
	}
	ours.Send("not writable, yet this fits")
}

func TestFlagETReportsOnlyWhatIsNew(t *testing.T) {
	ep := newInstance(t)
	ours, theirs := steptest.SocketPair(t)
	ep.add(ours, unix.EPOLLIN|unix.EPOLLET)
	theirs.Send("hello")
	ep.expect("IN")
	ep.expect("") // still unread, and never mentioned again
	theirs.Send("more")
	ep.expect("IN")
	ep.modify(ours, unix.EPOLLIN|unix.EPOLLET)
	ep.expect("IN") // MOD makes the kernel look afresh
}

func TestFlagONESHOTIsSilentUntilRearmed(t *testing.T) {
	ep := newInstance(t)
	ours, theirs := steptest.SocketPair(t)
	ep.add(ours, unix.EPOLLIN|unix.EPOLLONESHOT)
	theirs.Send("hello")
	ep.expect("IN")
	theirs.Send("more")
	ep.expect("") // not even new bytes count
	ep.modify(ours, unix.EPOLLIN|unix.EPOLLONESHOT)
	ep.expect("IN")
}

func TestFlagERRComesUnaskedAfterAReset(t *testing.T) {
	ep := newInstance(t)
	ours, theirs := tcpPair(t)
	ep.add(ours, 0) // we ask for nothing
	steptest.Must(t, theirs.Reset())
	ep.expect("ERR|HUP")
	ep.expect("ERR|HUP") // and again, until we act
}

func TestFlagHUPNeedsBothDirectionsClosed(t *testing.T) {
	ep := newInstance(t)
	ours, theirs := tcpPair(t)
	ep.add(ours, unix.EPOLLIN)
	theirs.Close()
	ep.expect("IN") // a polite goodbye is only an end of file to read
	steptest.Must(t, unix.Shutdown(ours.FD, unix.SHUT_WR))
	ep.expect("IN|HUP")
}

func TestFlagHUPComesWithoutINOnAPipe(t *testing.T) {
	ep := newInstance(t)
	reader, writer := steptest.Pipe(t)
	ep.add(reader, unix.EPOLLIN)
	writer.Close()
	ep.expect("HUP")
}

func TestFlagPRIMeansAnUrgentByte(t *testing.T) {
	ep := newInstance(t)
	ours, theirs := rawTCPPair(t)
	ep.add(ours, unix.EPOLLPRI)
	theirs.Send("ordinary")
	ep.expect("")
	steptest.Must(t, unix.Send(theirs.FD, []byte("!"), unix.MSG_OOB))
	ep.expect("PRI")
}

func TestMaxEventsLeavesTheRestForNextTime(t *testing.T) {
	ep := newInstance(t)
	for range 6 {
		ours, theirs := steptest.SocketPair(t)
		ep.add(ours, unix.EPOLLIN)
		theirs.Send("ready")
	}
	seen := map[int32]bool{}
	for range 3 {
		for _, event := range ep.wait(2, 0) { // maxevents is 2, and we read nothing
			seen[event.Fd] = true
		}
	}
	if len(seen) != 6 {
		t.Errorf("three waits showed %d of 6 ready sockets, want each to get its turn", len(seen))
	}
}

func TestTimeoutOfZeroReturnsAndMinusOneWaits(t *testing.T) {
	ep := newInstance(t)
	ours, theirs := tcpPair(t)
	ep.add(ours, unix.EPOLLIN)
	if events := ep.wait(1, 0); len(events) != 0 {
		t.Fatalf("a timeout of 0 gave %v, want nothing", events)
	}
	time.AfterFunc(20*time.Millisecond, func() { theirs.Close() })
	if events := ep.wait(1, -time.Millisecond); len(events) != 1 {
		t.Fatalf("a timeout of -1 gave %v, want it to wait for the event", events)
	}
}

func TestAnEpollInstanceIsADescriptor(t *testing.T) {
	inner, outer := newInstance(t), newInstance(t)
	ours, theirs := steptest.SocketPair(t)
	inner.add(ours, unix.EPOLLIN)
	steptest.Must(t, outer.control(unix.EPOLL_CTL_ADD, inner.fd, unix.EPOLLIN))
	outer.expect("")
	theirs.Send("hello")
	outer.expect("IN") // one instance can even watch another
}

func TestADDAndMODAreNotInterchangeable(t *testing.T) {
	ep := newInstance(t)
	ours, _ := steptest.SocketPair(t)
	if err := ep.control(unix.EPOLL_CTL_MOD, ours.FD, unix.EPOLLIN); !errors.Is(err, unix.ENOENT) {
		t.Errorf("MOD before ADD: %v, want ENOENT", err)
	}
	ep.add(ours, unix.EPOLLIN)
	if err := ep.control(unix.EPOLL_CTL_ADD, ours.FD, unix.EPOLLOUT); !errors.Is(err, unix.EEXIST) {
		t.Errorf("a second ADD: %v, want EEXIST", err)
	}
}

func TestEpollRefusesARegularFileAndSelectCallsItReady(t *testing.T) {
	fd, err := unix.Open("main.go", unix.O_RDONLY, 0)
	steptest.Must(t, err)
	defer unix.Close(fd)
	if err := newInstance(t).control(unix.EPOLL_CTL_ADD, fd, unix.EPOLLIN); !errors.Is(err, unix.EPERM) {
		t.Errorf("epoll_ctl: %v, want EPERM", err)
	}
	var reads unix.FdSet
	reads.Set(fd)
	if n, err := unix.Select(fd+1, &reads, nil, nil, &unix.Timeval{}); n != 1 {
		t.Errorf("select: %d, %v, want it ready", n, err)
	}
}

func TestSelectRefusesANegativeTimeout(t *testing.T) {
	if _, err := unix.Select(0, nil, nil, nil, &unix.Timeval{Sec: -1}); !errors.Is(err, unix.EINVAL) {
		t.Errorf("select: %v, want EINVAL", err)
	}
}
