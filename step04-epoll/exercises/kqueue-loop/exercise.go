//go:build darwin || freebsd || model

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
	// TODO: make a queue with unix.Kqueue, and add the listener.
	for {
		// TODO: sleep in unix.Kevent, and walk its events, not the map.
		for fd, c := range clients {
			// TODO: tell the kernel if a step changes what c waits for.
			if c.Step(buf) == echo.Done {
				delete(clients, fd)
				unix.Close(fd)
			}
		}
		// TODO: accept only if the listener is ready.
		for _, fd := range ln.AcceptPending() {
			// TODO: add the client to the queue.
			clients[fd] = &echo.Conn{FD: fd}
		}
	}
}

// change applies action, which is unix.EV_ADD or unix.EV_DELETE, to one filter of fd.
func change(kq, fd, filter, action int) error {
	changes := make([]unix.Kevent_t, 1)
	unix.SetKevent(&changes[0], fd, filter, action)
	_, err := unix.Kevent(kq, changes, nil, nil)
	return err
}
