//go:build exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/03-select.md#optional-poll"
	check.Echo(t, check.Mode{
		Silent:  "the listener or the client has no entry, or its Events lacks POLLIN",
		Stalled: "a client that wants to write does not ask for POLLOUT, or is not stepped when Revents has it",
		Wasted:  "every client is stepped after poll: Events is your question, and Revents is the kernel's answer",
	})
	check.Serving(t, "there is no limit at descriptor 1023", func(t *testing.T, s check.Server) {
		t.Helper()
		check.Equal(t, "clients served", s.Crowd(1100), 1100)
	})
}
