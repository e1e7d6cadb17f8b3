package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) {
	if os.Getenv(serverEnv) != "" {
		main()
		return
	}
	m.Run()
}

func TestAShortSoakPasses(t *testing.T) {
	steptest.NeedLinux(t)
	if err := soak(t.Context(), plan{length: time.Second, rest: 5 * time.Millisecond, clients: 50}); err != nil {
		t.Fatal(err)
	}
}

func TestMoreClientsThanDescriptorsAreRefused(t *testing.T) {
	err := soak(t.Context(), plan{length: time.Second, rest: time.Second, clients: 1 << 40})
	if err == nil || !strings.Contains(err.Error(), "-clients") {
		t.Errorf("got %v", err)
	}
}
