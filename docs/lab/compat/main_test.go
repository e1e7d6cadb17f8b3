package compat

import (
	"context"
	"log"
	"os"
	"testing"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
)

var step07 string // the program, built once

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "compat")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if step07, err = proc.BuildStep(context.Background(), course.Steps[6], dir); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// startServer returns the address of a fresh step 07.
func startServer(t *testing.T) string {
	t.Helper()
	server, err := proc.Start(t.Context(), step07, proc.Options{})
	must(t, err)
	t.Cleanup(server.Stop)
	return server.Addr
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lacking is labtest.Need for what is not a program on the PATH.
func lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must install %s", what)
	}
	t.Skipf("skipped: needs %s", what)
}
