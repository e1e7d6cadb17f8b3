//go:build linux && !solution

package main

import "eventloop/step02-busy-poll/echo"

// drain serves a client that the kernel has just reported.
func (s *server) drain(c *echo.Conn) {
	before := interest(c)
	// TODO: a step returns echo.Moved, echo.Blocked or echo.Done. After which
	// of them will the kernel report c again?
	status := c.Step(s.buf[:])
	if status == echo.Done {
		s.drop(c)
	} else if interest(c) != before {
		s.rewatch(c)
	}
}
