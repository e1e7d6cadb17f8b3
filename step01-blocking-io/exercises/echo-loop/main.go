// Exercise echo-loop is a blocking echo server. README.md has the task.
package main

import (
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() { log.Fatal(serve(cli.Start(1))) }
