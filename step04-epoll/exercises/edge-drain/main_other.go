//go:build !linux

// Exercise edge-drain is about epoll, which only Linux has.
package main

import "fmt"

func main() {
	fmt.Println("skipped: needs Linux; run it in the dev container (docs/00-setup.md)")
}
