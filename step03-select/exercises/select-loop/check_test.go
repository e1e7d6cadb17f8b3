//go:build exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/03-select.md#the-code"
	check.Echo(t, check.Mode{
		Silent:  "select's first argument is not the highest descriptor plus one, or a socket is in neither set",
		Stalled: "a client that wants to write is not put in the write set in every turn, or is not stepped when found there",
		Wasted:  "every client is stepped after select, and not just those for which IsSet is true",
	})
	check.Reading = "docs/03-select.md#the-last-bit"
	check.Serving(t, "clients past descriptor 1023 are turned away", func(t *testing.T, s check.Server) {
		t.Helper()
		if served := s.Crowd(1100); served < 1000 || served >= 1024 {
			check.Fail(t, "a few short of 1,024 clients served, of 1,100", "%d were served", served)
		}
	})
}
