// Multicore is an echo server with a loop for each core. Each loop has its own
// listener on the same port, and the kernel deals clients out among them. With
// -shared they all watch one listener, and every client wakes them all.
//
// Chapter: docs/10-your-own-programs.md
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os/signal"
	"runtime"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/cli"
)

func main() {
	loops := cli.Count("loops", runtime.NumCPU(), 256, "run `N` loops")
	shared := flag.Bool("shared", false, "have every loop watch the same listener")
	interrupted, _ := signal.NotifyContext(context.Background(), unix.SIGINT, unix.SIGTERM)
	workers, err := hire(cli.Start(8), *loops, *shared)
	if err != nil {
		log.Fatal(err)
	}
	run(interrupted, workers)
	for i, w := range workers {
		fmt.Printf("loop %d accepted %d\n", i+1, w.accepted)
	}
}
