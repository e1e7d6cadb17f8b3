//go:build !js

package echocheck

import (
	"errors"
	"net"
	"syscall"
	"time"
)

// This file is all that the package knows of real sockets.

// Dial connects. The client gives up on a server that is silent for patience.
func Dial(addr string, patience time.Duration) (*Client, error) {
	// When a listener's queue is full, the kernel tries again only after seconds.
	dialer := net.Dialer{Timeout: max(patience, 10*time.Second), KeepAlive: -1}
	conn, err := dialer.Dial("tcp", addr)
	if errors.Is(err, syscall.EMFILE) {
		return nil, NeedsDescriptors
	} else if err != nil {
		return nil, err
	}
	return &Client{conn.(*net.TCPConn), patience}, nil
}

// TCP returns a function that calls [Dial].
func TCP(addr string, patience time.Duration) Dialer {
	return func() (*Client, error) { return Dial(addr, patience) }
}

// SyscallConn is for a client that [Dial] made.
func (c *Client) SyscallConn() (syscall.RawConn, error) { return c.Conn.(*net.TCPConn).SyscallConn() }

// SetReadBuffer is for a client that [Dial] made.
func (c *Client) SetReadBuffer(size int) error { return c.Conn.(*net.TCPConn).SetReadBuffer(size) }
