//go:build exercise || solution

package main

import (
	"testing"

	"eventloop/step01-blocking-io/exercises/check"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Echo(t, check.Mode{})
	check.Serving(t, "clients past descriptor 1023 are turned away", func(t *testing.T, s check.Server) {
		t.Helper()
		if served := s.Crowd(1100); served < 1000 || served >= 1024 {
			check.Fail(t, "a few short of 1,024 clients served, of 1,100", "%d were served", served)
		}
	})
}
