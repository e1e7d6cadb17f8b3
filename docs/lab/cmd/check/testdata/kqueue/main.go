// Kqueue makes a call that Linux lacks.
package main

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func main() {
	_, err := unix.Kevent(-1, nil, nil, nil)
	fmt.Println("it ran:", err)
}
