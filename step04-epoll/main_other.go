//go:build !linux

// Step 04 is about epoll, which only Linux has.
package main

import "fmt"

func main() {
	fmt.Println("skipped: step 04 needs Linux; run it in the dev container (docs/00-setup.md)")
}
