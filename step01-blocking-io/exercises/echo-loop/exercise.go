//go:build !solution

package main

import (
	"errors"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

// serve echoes for one client after another. It returns only if accept fails.
func serve(ln *sock.Listener) error {
	fd, err := ln.Accept()
	if err != nil {
		return err
	}
	// TODO: read from fd and write it back, until the client has finished.
	unix.Close(fd)
	// TODO: go round again for the next client.
	return errors.New("serve is not written yet")
}
