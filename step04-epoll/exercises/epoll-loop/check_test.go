//go:build linux && exercise

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventloop/docs/kit/check"
	checkchild "eventloop/docs/kit/child"
	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/04-epoll.md#the-code"
	check.Echo(t, check.Mode{
		Silent:  "the listener or the new client was not added with EPOLLIN; see whether control returned an error",
		Stalled: "a client that wants to write is not switched to EPOLLOUT with EPOLL_CTL_MOD, or not switched back",
		Wasted:  "the loop walks the map or the whole of events after EpollWait, and not just events[:n]",
	})
	check.Reading = "docs/04-epoll.md#keeping-the-kernel-up-to-date"
	check.Serving(t, "the kernel keeps the list of 1,100 clients", func(t *testing.T, s check.Server) {
		t.Helper()
		check.Equal(t, "clients served", s.Crowd(1100), 1100)
		if checkchild.OnModel() {
			return // the scenes see which call it waits in
		}
		// An instance's file has a "tfd:" line for each descriptor that it watches.
		files, err := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", s.PID()))
		steptest.Must(t, err)
		watched := 0
		for _, file := range files {
			info, _ := os.ReadFile(file) // the descriptor may have closed
			watched += strings.Count(string(info), "tfd:")
		}
		if watched < 1100 {
			check.Fail(t, "every client is in an epoll instance", "epoll is watching %d descriptors", watched)
		}
	})
}
