//go:build darwin || freebsd || model

// Exercise kqueue-loop is an echo server on kqueue(2). README.md has the task.
package main

import (
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() { log.Fatal(serve(cli.Start(4))) }
