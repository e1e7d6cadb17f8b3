//go:build linux

package main

import "eventloop/step02-busy-poll/echo"

// maxSteps is one client's share of a turn.
const maxSteps = 16

// drain is step for an edge-triggered client. The kernel will not mention
// these bytes again, so we must carry on until it says EAGAIN.
func (s *server) drain(c *echo.Conn) {
	before := s.interest(c)
	status := echo.Moved
	for i := 0; i < maxSteps && status == echo.Moved; i++ {
		status = c.Step(s.buf[:])
	}
	switch {
	case status == echo.Done:
		s.drop(c)
	case status == echo.Moved:
		// A fast sender may never let us reach EAGAIN. MOD makes the kernel
		// look again, which puts c back in the queue, behind the others.
		s.rewatch(c)
	case s.interest(c) != before:
		s.rewatch(c)
	}
}
