//go:build exercise || solution

package main

import (
	"testing"

	"eventloop/step01-blocking-io/exercises/check"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Echo(t, check.Mode{})
	check.Serving(t, "there is no limit at descriptor 1023", func(t *testing.T, s check.Server) {
		t.Helper()
		check.Equal(t, "clients served", s.Crowd(1100), 1100)
	})
}
