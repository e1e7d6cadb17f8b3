// Plain is step 01 in one file, with no flags and no helpers. Chapter 1 starts here.
package main

import (
	"fmt"
	"log"

	"golang.org/x/sys/unix"
)

func main() {
	listener, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	must(err)
	must(unix.SetsockoptInt(listener, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1))
	must(unix.Bind(listener, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: 0}))
	must(unix.Listen(listener, unix.SOMAXCONN))

	bound, err := unix.Getsockname(listener)
	must(err)
	fmt.Printf("listening on 127.0.0.1:%d\n", bound.(*unix.SockaddrInet4).Port)

	buf := make([]byte, 4096)
	for {
		client, _, err := unix.Accept(listener)
		must(err)
		for {
			n, err := unix.Read(client, buf)
			if err != nil || n == 0 {
				break
			}
			if sent, _ := unix.Write(client, buf[:n]); sent < n {
				break
			}
		}
		unix.Close(client)
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
