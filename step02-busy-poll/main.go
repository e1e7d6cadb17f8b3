// Step 02 serves many clients on one thread. Its sockets never block, so it
// tries them all, round and round, and uses a whole core doing it.
//
// It introduces package echo, and imports sock and cli from step 01.
//
// Chapter: docs/02-busy-poll.md
package main

import (
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() {
	ln := cli.Start(2)
	log.Fatal(serve(ln))
}
