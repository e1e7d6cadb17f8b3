// Step 01 is an echo server made of blocking system calls. It serves one
// client at a time or, with -threads, each client on an OS thread of its own.
//
// It introduces packages sock and cli, which every later step imports.
//
// Chapter: docs/01-blocking-io.md
package main

import (
	"flag"
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() {
	threads := flag.Bool("threads", false, "give each client an OS thread")
	ln := cli.Start(1)
	if *threads {
		log.Fatal(serveThreads(ln))
	}
	log.Fatal(serve(ln))
}
