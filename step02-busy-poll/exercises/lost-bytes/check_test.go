//go:build exercise

package main

import (
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/02-busy-poll.md#what-the-thread-used-to-remember"
	check.Echo(t, check.Mode{NeverIdle: true, Hunt: true})
	// TCP sizes its own buffers, so only this one is sure to meet the fault.
	check.That(t, "a narrow connection gets every byte", func(t *testing.T) {
		t.Helper()
		ours, theirs := steptest.SocketPair(t)
		steptest.Must(t, unix.SetsockoptInt(ours.FD, unix.SOL_SOCKET, unix.SO_SNDBUF, 2048))
		data := echocheck.Numbered()[:64<<10]
		n, err := unix.Write(theirs.FD, data)
		steptest.Must(t, err)
		c, buf, got := &client{fd: ours.FD}, make([]byte, len(data)), ""
		for range 1000 {
			c.step(buf)
			got += theirs.Drain()
		}
		check.Equal(t, "the number of bytes that come back", len(got), n)
		check.Equal(t, "the bytes", got, string(data[:n]))
	})
}
