//go:build linux && !solution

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
	// TODO: make an instance with unix.EpollCreate1, and add the listener.
	for {
		// TODO: sleep in unix.EpollWait, and walk its events, not the map.
		for fd, c := range clients {
			// TODO: tell the kernel if a step changes what c waits for.
			if c.Step(buf) == echo.Done {
				delete(clients, fd)
				unix.Close(fd)
			}
		}
		// TODO: accept only if the listener is ready.
		for _, fd := range ln.AcceptPending() {
			// TODO: add the client to the instance.
			clients[fd] = &echo.Conn{FD: fd}
		}
	}
}

// control applies op, which is unix.EPOLL_CTL_ADD, _MOD or _DEL, to fd.
func control(epfd, op, fd int, events uint32) error {
	return unix.EpollCtl(epfd, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}
