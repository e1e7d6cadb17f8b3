package main

import (
	"fmt"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

func serve(ln *sock.Listener) error {
	for {
		fd, err := ln.Accept() // blocks until a client connects
		if err != nil {
			return fmt.Errorf("accept: %w", err)
		}
		echo(fd)
	}
}

// echo returns when the client has finished or its connection has failed.
func echo(fd int) {
	defer unix.Close(fd)
	buf := make([]byte, 16<<10)
	for {
		n, err := unix.Read(fd, buf) // blocks while the receive buffer is empty
		if err != nil || n == 0 {
			return
		}
		if err := writeAll(fd, buf[:n]); err != nil {
			return
		}
	}
}

// writeAll loops because a signal can cut even a blocking write short.
func writeAll(fd int, data []byte) error {
	for len(data) > 0 {
		n, err := unix.Write(fd, data) // blocks while the send buffer is full
		if err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}
