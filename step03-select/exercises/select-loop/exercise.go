//go:build !solution

package main

import (
	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step02-busy-poll/echo"
)

func serve(ln *sock.Listener) error {
	if err := unix.SetNonblock(ln.FD, true); err != nil {
		return err
	}
	clients := map[int]*echo.Conn{}
	buf := make([]byte, echo.BufferSize)
	for {
		// TODO: fill a read set and a write set, and sleep in unix.Select.
		for fd, c := range clients {
			// TODO: step only the clients that are ready.
			if c.Step(buf) == echo.Done {
				delete(clients, fd)
				unix.Close(fd)
			}
		}
		// TODO: accept only if the listener is ready.
		for _, fd := range ln.AcceptPending() {
			// TODO: turn away a client that does not fit in a set.
			clients[fd] = &echo.Conn{FD: fd}
		}
	}
}
