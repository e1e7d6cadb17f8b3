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

	"golang.org/x/sync/errgroup"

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

func TestEachFaultIsCaughtAndItsCauseNamed(t *testing.T) {
	program := faulty(t)
	var all errgroup.Group // they mostly wait, so more at once than t.Parallel allows
	all.SetLimit(6)
	for fault, cause := range map[string]string{
		"exits at once":                       "it ended early",
		"prints nothing":                      "flush it",
		"prints port 0":                       "getsockname",
		"never reads":                         "never reaches write",
		"writes its whole buffer":             "exactly the n bytes",
		"accepts once":                        "accepts only once",
		"treats bytes as text":                "treats bytes as text",
		"ignores write's count":               "write took only part",
		"takes EAGAIN for an error":           "whose write says EAGAIN",
		"never waits to write":                "not written to again",
		"closes with bytes owed":              "with bytes still owed",
		"never closes":                        "does not close a client",
		"dies of a reset":                     "ends the server and not just that client",
		"keeps a closed client's state":       "the next client inherits it",
		"serves one client":                   "blocks on one client",
		"blocks in write":                     "blocks or loops in write",
		"keeps a slice of the shared buffer":  "keep a copy",
		"buffers without limit":               "goes on reading a client that it owes",
		"leaks a failed client":               "does not lead to close",
		"gives up on EINTR":                   "EINTR is taken for an error",
		"waits with a timeout of 0":           "a timeout of 0",
		"wakes every 5 ms":                    "a very short one",
		"always waits to write":               "when it has nothing to write",
		"watches input that it will not read": "woken for input that it will not read",
		"leaves write interest on":            "still waits for room to write",
		"watches end of file":                 "a client that is at end of file",
		"reads every client":                  "every client is read in every turn",
		"reads until EAGAIN":                  "no limit on its share",
		"has select's limit":                  "past 1023",
		"gives up on EMFILE":                  "EMFILE, ends the server",
		"spins on EMFILE":                     "the listener stays readable",
	} {
		all.Go(func() error {
			t.Run(fault, func(t *testing.T) {
				out, err := check(t, options{command: fmt.Sprintf("%s -fault %q", program, fault)})
				if err == nil || !strings.Contains(out, cause) {
					t.Errorf("want a failure that says %q", cause)
				}
			})
			return nil
		})
	}
	steptest.Must(t, all.Wait())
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
