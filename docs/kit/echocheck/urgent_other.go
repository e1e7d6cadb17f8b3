//go:build !linux

package echocheck

// receivesTheReady needs Linux's table of sockets.
func (*trial) receivesTheReady(_, _ *Client) {}
