package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/labtest"
	"eventloop/docs/lab/internal/proc"
)

// check returns the report on one line, with any error.
func check(t *testing.T, o options) (string, error) {
	t.Helper()
	var out strings.Builder
	o.patience = cmp.Or(o.patience, 3*time.Second)
	err := o.run(t.Context(), &out)
	t.Log("\n", &out, err)
	return strings.Join(strings.Fields(fmt.Sprint(&out, err)), " "), err
}

func faulty(t *testing.T) string {
	t.Helper()
	steptest.NeedLinux(t)
	program, err := proc.Build(t.Context(), "testdata/faulty", t.TempDir())
	steptest.Must(t, err)
	return program
}

func TestRightServersPassWhateverTheirDesign(t *testing.T) {
	program := faulty(t)
	for name, c := range map[string]struct {
		needs string
		options
	}{
		"poll":           {"sh", options{command: program}},
		"inside a shell": {"sh", options{command: "echo building; sh -c '\"$@\"; true' sh " + program}},
		"goroutines":     {"go", options{dir: " docs/lab/cmd/check/testdata/goroutines/ "}},
		"asyncio":        {"python3", options{command: "python3 coroutines.py", dir: "testdata"}},
		"threads":        {"python3", options{command: "python3 testdata/threads.py"}},
		"node":           {"node", options{command: "node testdata/streams.cjs"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			labtest.Need(t, c.needs)
			if out, err := check(t, c.options); err != nil || !strings.Contains(out, "All 19 passed") {
				t.Error("it did not pass every check")
			}
		})
	}
}

func TestAServerThatFillsTheMemoryIsKilled(t *testing.T) {
	t.Parallel()
	out, _ := check(t, options{command: faulty(t) + " -fault 'fills the memory'", patience: time.Minute})
	if !strings.Contains(out, "grew past 512 MiB") {
		t.Error("the report does not say so")
	}
}

func TestWhatCannotBeCheckedIsSaid(t *testing.T) {
	program := faulty(t)
	s, err := proc.Start(t.Context(), program, proc.Options{})
	steptest.Must(t, err)
	defer s.Stop()
	t.Setenv("EVENTLOOP_KERNEL", "model")
	for want, o := range map[string]options{
		"6 could not be checked: that needs to watch":        {addr: s.Addr},
		"3 could not be checked: that needs the real kernel": {dir: "step03-select"},
	} {
		if out, err := check(t, o); err != nil || !strings.Contains(out, "skip a client that leaves is closed") || !strings.Contains(out, want) {
			t.Errorf("want skips, and a reason with %q", want)
		}
	}
}

func TestAServerForAnotherSystemIsCheckedOnTheModel(t *testing.T) {
	steptest.NeedLinux(t)
	t.Setenv("EVENTLOOP_KERNEL", "")
	if out, _ := check(t, options{dir: "docs/lab/cmd/check/testdata/kqueue"}); !strings.Contains(out, "it ran") {
		t.Error("it was not built")
	}
}

func TestRedisIsRecognised(t *testing.T) {
	s, err := proc.StartRedis(t.Context(), labtest.Need(t, "redis-server"), proc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Stop()
	var out strings.Builder
	if err := (options{addr: s.Addr, patience: 10 * time.Second}).run(t.Context(), &out); !strings.Contains(out.String(), "Redis protocol") {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestAbsentServerIsNotBlamedForItsCode(t *testing.T) {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ln.Close()
	err = (options{addr: ln.Addr().String(), patience: time.Second}).run(t.Context(), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "start your server first") {
		t.Errorf("got %v", err)
	}
}

func TestInterruptDoesNotWaitForASilentServer(t *testing.T) {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer ln.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := (options{addr: ln.Addr().String(), patience: time.Hour}).run(ctx, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAddressIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"7103": "127.0.0.1:7103", ":7103": "127.0.0.1:7103", " localhost: 7103 ": "localhost:7103",
		"[::1]:7103": "[::1]:7103", "localhost": "", "127.0.0.1:0": "", "127.0.0.1:70000": "",
	} {
		if got, err := parseAddr(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("parseAddr(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}
