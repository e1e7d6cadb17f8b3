//go:build !solution

package main

import (
	"errors"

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
	watch := []unix.PollFd{{Fd: int32(ln.FD), Events: unix.POLLIN}}
	for {
		watch = watch[:1]
		for fd, c := range clients {
			entry := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}
			if c.WantsWrite() {
				entry.Events = unix.POLLOUT
			}
			watch = append(watch, entry)
		}
		if _, err := unix.Poll(watch, -1); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		for _, entry := range watch[1:] {
			fd := int(entry.Fd)
			if entry.Revents != 0 && clients[fd].Step(buf) == echo.Done {
				delete(clients, fd)
				unix.Close(fd)
			}
		}
		if watch[0].Revents == 0 {
			continue
		}
		for _, fd := range ln.AcceptPending() {
			clients[fd] = &echo.Conn{FD: fd}
		}
	}
}
