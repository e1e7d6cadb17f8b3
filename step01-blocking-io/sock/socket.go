package sock

import (
	"fmt"
	"net/netip"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// An Option is one setting of a socket, for setsockopt(2).
type Option struct{ Level, Name, Value int }

// usual is what every socket gets. A listener's clients inherit it.
var usual = []Option{
	{unix.SOL_SOCKET, unix.SO_REUSEADDR, 1}, // a restarted server can have its port back at once
	{unix.IPPROTO_TCP, unix.TCP_NODELAY, 1}, // send small replies without delay

	{unix.SOL_SOCKET, unix.SO_KEEPALIVE, 1},     // notice a peer that has vanished:
	{unix.IPPROTO_TCP, tcpKeepIdle, 300},        // after 300 silent seconds, probe it,
	{unix.IPPROTO_TCP, unix.TCP_KEEPINTVL, 100}, // and again every 100,
	{unix.IPPROTO_TCP, unix.TCP_KEEPCNT, 3},     // until three probes have had no answer
}

// Socket returns a TCP socket that is ready to bind or connect to addr, and
// addr in the form that those calls take. No child process will inherit it.
func Socket(addr netip.AddrPort, extra ...Option) (int, unix.Sockaddr, error) {
	// Go starts no child while we hold this lock, so none can come before CloseOnExec.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	family, sockaddr := toSockaddr(addr)
	fd, err := unix.Socket(family, unix.SOCK_STREAM, 0)
	if err != nil {
		return -1, nil, fmt.Errorf("socket: %w", err)
	}
	unix.CloseOnExec(fd)
	for _, o := range slices.Concat(usual, extra) {
		if err := unix.SetsockoptInt(fd, o.Level, o.Name, o.Value); err != nil {
			unix.Close(fd)
			return -1, nil, fmt.Errorf("setsockopt: %w", err)
		}
	}
	return fd, sockaddr, nil
}
