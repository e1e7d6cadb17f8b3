//go:build !linux

// Exercise hot-idle is about epoll, which only Linux has.
package main

import "fmt"

func main() {
	fmt.Println("skipped: needs Linux; run it in the dev container (docs/00-setup.md)")
}
