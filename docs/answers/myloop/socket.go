package main

import (
	"errors"
	"net/netip"

	"golang.org/x/sys/unix"
)

// listen returns a listening socket, and its address with the real port.
func listen(addr string) (fd int, bound netip.AddrPort, err error) {
	want, err := netip.ParseAddrPort(addr)
	if err != nil || !want.Addr().Is4() {
		return -1, bound, errors.New("give an IPv4 address and a port, as in 127.0.0.1:7108")
	}
	fd, err = unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		return -1, bound, err
	}
	port, err := bindAndListen(fd, want)
	if err != nil {
		unix.Close(fd)
		return -1, bound, err
	}
	return fd, netip.AddrPortFrom(want.Addr(), uint16(port)), nil
}

func bindAndListen(fd int, addr netip.AddrPort) (port int, err error) {
	// Let a restarted server have its port back at once.
	if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1); err != nil {
		return 0, err
	}
	// Send small replies without delay. Accepted sockets inherit this.
	if err := unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1); err != nil {
		return 0, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return 0, err
	}
	if err := unix.Bind(fd, &unix.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}); err != nil {
		return 0, err
	}
	if err := unix.Listen(fd, unix.SOMAXCONN); err != nil {
		return 0, err
	}
	name, err := unix.Getsockname(fd)
	if err != nil {
		return 0, err
	}
	return name.(*unix.SockaddrInet4).Port, nil
}

// accept returns the next queued client as a non-blocking socket, or EAGAIN.
func accept(listener int) (int, error) {
	fd, _, err := unix.Accept(listener)
	if errors.Is(err, unix.ECONNABORTED) {
		return -1, unix.EAGAIN // the client left while it was queued
	} else if err != nil {
		return -1, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return -1, err
	}
	return fd, nil
}
