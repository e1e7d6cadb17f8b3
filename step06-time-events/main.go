// Step 06 adds timers. The nearest one decides how long the loop may sleep.
// A one-shot timer closes each idle client, and a repeating one reports status.
//
// It introduces package timeevent, and imports sock and cli from step 01, echo
// from step 02, and fileevent and poller from step 05.
//
// Chapter: docs/06-time-events.md
package main

import (
	"log"
	"time"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step05-file-events/poller"
)

func main() {
	backend := cli.Backend(poller.Names())
	idle := cli.Timeout("idle", 30*time.Second, "close a client that is silent for `DURATION`")
	ln := cli.Start(6)
	log.Fatal(serve(ln, *backend, *idle))
}
