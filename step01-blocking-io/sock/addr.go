package sock

import (
	"fmt"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"
)

// ParseAddr reads HOST:PORT, where HOST is an IP address or localhost. With
// no host it means loopback, so that leaving it out exposes nothing.
func ParseAddr(text string) (netip.AddrPort, error) {
	addr := strings.ToLower(strings.TrimSpace(text))
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	if host, port, _ := strings.Cut(addr, ":"); host == "" || host == "localhost" {
		addr = "127.0.0.1:" + port
	}
	parsed, err := netip.ParseAddrPort(addr)
	if err != nil {
		return parsed, fmt.Errorf("%q is not an IP address and a port from 0 to 65535, "+
			"like 127.0.0.1:7101, localhost:0 or [::1]:7101", text)
	}
	return parsed, nil
}

func toSockaddr(addr netip.AddrPort) (family int, _ unix.Sockaddr) {
	ip, port := addr.Addr().Unmap(), int(addr.Port())
	if ip.Is4() {
		return unix.AF_INET, &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
	}
	return unix.AF_INET6, &unix.SockaddrInet6{Addr: ip.As16(), Port: port}
}

func fromSockaddr(addr unix.Sockaddr) netip.AddrPort {
	if v4, ok := addr.(*unix.SockaddrInet4); ok {
		return netip.AddrPortFrom(netip.AddrFrom4(v4.Addr), uint16(v4.Port))
	}
	v6 := addr.(*unix.SockaddrInet6)
	return netip.AddrPortFrom(netip.AddrFrom16(v6.Addr), uint16(v6.Port))
}
