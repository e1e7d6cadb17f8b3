// Exercise lost-bytes is a busy-polling echo server. README.md has the task.
package main

import (
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() { log.Fatal(serve(cli.Start(2))) }
