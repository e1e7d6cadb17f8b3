//go:build linux && !solution

package main

import "eventloop/step02-busy-poll/echo"

// drain serves a client that the kernel has just reported.
func (s *server) drain(c *echo.Conn) {
	before := interest(c)
	status := echo.Moved
	for i := 0; i < maxSteps && status == echo.Moved; i++ {
		status = c.Step(s.buf[:])
	}
	if status == echo.Done {
		s.drop(c)
	} else if status == echo.Moved || interest(c) != before {
		s.rewatch(c)
	}
}
