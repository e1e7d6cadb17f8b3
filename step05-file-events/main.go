// Step 05 takes the echo logic out of the loop. The loop now knows only a map
// from descriptors to callbacks, and -backend chooses how it waits.
//
// It introduces packages fileevent and poller, and imports sock and cli from
// step 01 and echo from step 02.
//
// Chapter: docs/05-file-events.md
package main

import (
	"log"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step05-file-events/poller"
)

func main() {
	backend := cli.Backend(poller.Names())
	ln := cli.Start(5)
	log.Fatal(serve(ln, *backend))
}
