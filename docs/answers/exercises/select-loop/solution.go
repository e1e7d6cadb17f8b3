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
	for {
		var reads, writes unix.FdSet
		reads.Set(ln.FD)
		highest := ln.FD
		for fd, c := range clients {
			if c.WantsWrite() {
				writes.Set(fd)
			} else {
				reads.Set(fd)
			}
			highest = max(highest, fd)
		}
		_, err := unix.Select(highest+1, &reads, &writes, nil, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		for fd, c := range clients {
			ready := reads.IsSet(fd) || writes.IsSet(fd)
			if ready && c.Step(buf) == echo.Done {
				delete(clients, fd)
				unix.Close(fd)
			}
		}
		if !reads.IsSet(ln.FD) {
			continue
		}
		for _, fd := range ln.AcceptPending() {
			if fd >= unix.FD_SETSIZE {
				ln.TurnAway(fd, errors.New("no room in select's sets"))
				continue
			}
			clients[fd] = &echo.Conn{FD: fd}
		}
	}
}
