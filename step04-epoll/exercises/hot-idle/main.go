//go:build linux

// Exercise hot-idle is an echo server on epoll(7). README.md has the task.
package main

import (
	"log"

	"eventloop/step01-blocking-io/cli"
)

func main() { log.Fatal(serve(cli.Start(4))) }
