// Exercise poll-loop is an echo server on poll(2). README.md has the task.
package main

import (
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() { log.Fatal(serve(cli.Start(3))) }
