// Exercise new-command is the Redis-protocol server with one more command.
// README.md has the task.
package main

import (
	"context"
	"log"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/kvserver"
)

func main() {
	ln := cli.Start(7)
	loop, err := ae.New("")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(kvserver.Serve(context.Background(), ln, loop, kvserver.Config{Commands: commands}))
}
