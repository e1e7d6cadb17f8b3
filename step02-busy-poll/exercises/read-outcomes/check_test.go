//go:build exercise

package outcome

import (
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
)

func expect(t *testing.T, e *steptest.End, want outcome, wantData string) {
	t.Helper()
	data, got := tryRead(e.FD, make([]byte, 8))
	if want == endOfFile && got != want {
		check.Fail(t, "the outcome: "+check.Show(want), "%v\nunix.Read never returns io.EOF: "+
			"it reports end of file as a count of zero, with no error", got)
	}
	check.Equal(t, "the outcome", got, want)
	check.Equal(t, "the bytes", string(data), wantData)
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/02-busy-poll.md#the-idea-not-now"
	check.That(t, "bytes that have arrived are returned, a bufferful at a time", func(t *testing.T) {
		t.Helper()
		ours, client := steptest.SocketPair(t)
		client.Send("hello, world")
		expect(t, ours, gotData, "hello, w")
		expect(t, ours, gotData, "orld")
	})
	check.That(t, "a silent client has neither left nor failed", func(t *testing.T) {
		t.Helper()
		ours, _ := steptest.SocketPair(t)
		expect(t, ours, notYet, "")
	})
	check.That(t, "a client that closes gives its last bytes, then end of file", func(t *testing.T) {
		t.Helper()
		ours, client := steptest.SocketPair(t)
		client.Send("bye")
		client.Close()
		expect(t, ours, gotData, "bye")
		expect(t, ours, endOfFile, "")
	})
	check.That(t, "a connection that was reset has failed", func(t *testing.T) {
		t.Helper()
		expect(t, resetConnection(t), failed, "")
	})
	check.That(t, "any other error is a failure too", func(t *testing.T) {
		t.Helper()
		ours, _ := steptest.SocketPair(t)
		ours.Close()
		expect(t, ours, failed, "")
	})
}

func resetConnection(t *testing.T) *steptest.End {
	t.Helper()
	ln, err := sock.Listen(":0")
	steptest.Must(t, err)
	defer ln.Close()
	client, err := echocheck.Dial(ln.Addr.String(), check.Patience)
	steptest.Must(t, err)
	fd, err := ln.Accept()
	steptest.Must(t, err)
	steptest.Must(t, client.Reset())
	steptest.Eventually(t, "the reset to arrive", func() bool {
		n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return n > 0
	})
	return steptest.Adopt(t, fd)
}
