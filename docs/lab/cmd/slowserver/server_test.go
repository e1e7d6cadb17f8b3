package main

import (
	"testing"
	"time"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/lab/internal/proc"
)

func TestItIsASoundEchoServer(t *testing.T) {
	program, err := proc.Build(t.Context(), "../slowserver", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s, err := proc.Start(t.Context(), program, proc.Options{Args: []string{"-post"}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Stop()
	for _, check := range echocheck.Checks {
		if err := check.Run(s.Addr, 10*time.Second); err != nil {
			t.Errorf("%s: %v", check.Name, err)
		}
	}
}
