//go:build (darwin || freebsd || model) && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/05-file-events.md#optional-kqueue-and-evport"
	check.Echo(t, check.Mode{
		Silent:  "the listener or the new client was not added with EVFILT_READ; see whether change returned an error",
		Lost:    "a client is closed at EV_EOF, while it still has bytes to read",
		Stalled: "a client that wants to write is not switched to EVFILT_WRITE, or not switched back",
		Wasted:  "the loop walks the map or the whole of events after Kevent, and not just events[:n]",
	})
	check.Serving(t, "the kernel keeps the list of 1,100 clients", func(t *testing.T, s check.Server) {
		t.Helper()
		check.Equal(t, "clients served", s.Crowd(1100), 1100)
	})
}
