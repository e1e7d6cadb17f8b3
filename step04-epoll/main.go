//go:build linux

// Step 04 tells the kernel once what it cares about, with epoll(7), and is
// then told only what is ready. With -edge it is told only what has changed.
//
// It imports sock and cli from step 01, and echo from step 02.
//
// Chapter: docs/04-epoll.md
package main

import (
	"flag"
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() {
	edge := flag.Bool("edge", false, "make clients edge-triggered, not level-triggered")
	ln := cli.Start(4)
	log.Fatal(serve(ln, *edge))
}
