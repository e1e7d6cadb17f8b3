//go:build !solution

package main

import (
	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

// serve echoes for one client after another. It returns only if accept fails.
func serve(ln *sock.Listener) error {
	for {
		fd, err := ln.Accept()
		if err != nil {
			return err
		}
		echo(fd)
		unix.Close(fd)
	}
}

func echo(fd int) {
	buf := make([]byte, 16<<10)
	for {
		n, err := unix.Read(fd, buf)
		if err != nil || n == 0 {
			return
		}
		for rest := buf[:n]; len(rest) > 0; {
			sent, err := unix.Write(fd, rest)
			if err != nil {
				return
			}
			rest = rest[sent:]
		}
	}
}
