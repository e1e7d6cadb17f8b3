//go:build release

package main

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/kit/steptest"
)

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
		"calls recv on every client":          "every client is read in every turn",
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
