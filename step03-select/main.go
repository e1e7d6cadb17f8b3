// Step 03 sleeps in select(2) until some socket is ready, so an idle server
// costs nothing. Every call still pays for every connection.
//
// It imports sock and cli from step 01, and echo from step 02.
//
// Chapter: docs/03-select.md
package main

import (
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() {
	ln := cli.Start(3)
	log.Fatal(serve(ln))
}
