//nolint:revive // the names are those of x/sys, which documents them
package unix

import (
	"net/netip"

	"eventloop/docs/kit/kernel"
)

// Constants for sockets.
const (
	AF_UNIX, AF_LOCAL, AF_INET, AF_INET6 = 1, 1, 2, 10
	SOCK_STREAM, SOCK_SEQPACKET          = 1, 5
	SOCK_NONBLOCK, SOCK_CLOEXEC          = O_NONBLOCK, O_CLOEXEC
	SOMAXCONN                            = kernel.MaxBacklog
	SHUT_RD, SHUT_WR, SHUT_RDWR          = 0, 1, 2

	MSG_OOB, MSG_PEEK, MSG_DONTWAIT = kernel.OutOfBand, kernel.Peek, kernel.DontWait
	MSG_NOSIGNAL                    = 0x4000

	SOL_SOCKET, SOL_TCP                   = 1, 6
	IPPROTO_IP, IPPROTO_TCP, IPPROTO_IPV6 = 0, 6, 41

	SO_REUSEADDR, SO_ERROR, SO_SNDBUF, SO_RCVBUF = 2, 4, 7, 8
	SO_KEEPALIVE, SO_LINGER, SO_REUSEPORT        = 9, 13, 15
	TCP_NODELAY, TCP_KEEPIDLE, TCP_KEEPINTVL     = 1, 4, 5
	TCP_KEEPCNT, TCP_QUICKACK, TCP_USER_TIMEOUT  = 6, 12, 18

	TIOCOUTQ, TIOCINQ, SIOCOUTQ, SIOCINQ = 0x5411, 0x541b, TIOCOUTQ, TIOCINQ
	IPV6_V6ONLY                          = 26
)

type Sockaddr interface{ addrPort() netip.AddrPort }

type SockaddrInet4 struct {
	Port int
	Addr [4]byte
}

type SockaddrInet6 struct {
	Port   int
	ZoneId uint32
	Addr   [16]byte
}

func (a *SockaddrInet4) addrPort() netip.AddrPort { return withPort(netip.AddrFrom4(a.Addr), a.Port) }
func (a *SockaddrInet6) addrPort() netip.AddrPort { return withPort(netip.AddrFrom16(a.Addr), a.Port) }

func withPort(ip netip.Addr, port int) netip.AddrPort {
	if port < 0 || port > 0xffff {
		return netip.AddrPort{}
	}
	return netip.AddrPortFrom(ip, uint16(port))
}

func sockaddr(addr netip.AddrPort, err error) (Sockaddr, error) {
	if err != nil {
		return nil, err
	} else if addr.Addr().Is4() {
		return &SockaddrInet4{Port: int(addr.Port()), Addr: addr.Addr().As4()}, nil
	}
	return &SockaddrInet6{Port: int(addr.Port()), Addr: addr.Addr().As16()}, nil
}

func Socket(family, kind, protocol int) (int, error) {
	if family != AF_INET && family != AF_INET6 {
		return -1, EAFNOSUPPORT
	} else if kind&^newFlags != SOCK_STREAM || protocol != 0 && protocol != IPPROTO_TCP {
		return -1, EPROTONOSUPPORT
	}
	return Current().Socket(family == AF_INET6, kind&newFlags)
}

func Socketpair(family, kind, _ int) ([2]int, error) {
	packets := kind&^newFlags == SOCK_SEQPACKET
	if family != AF_UNIX || !packets && kind&^newFlags != SOCK_STREAM {
		return [2]int{}, EOPNOTSUPP
	}
	return Current().SocketPair(packets, kind&newFlags)
}

func Bind(fd int, addr Sockaddr) error {
	if !addr.addrPort().IsValid() {
		return EINVAL
	}
	return Current().Bind(fd, addr.addrPort())
}

func Connect(fd int, addr Sockaddr) error {
	if !addr.addrPort().IsValid() {
		return EINVAL
	}
	return Current().Connect(fd, addr.addrPort())
}

func Listen(fd, backlog int) error         { return Current().Listen(fd, backlog) }
func Accept(fd int) (int, Sockaddr, error) { return Accept4(fd, 0) }
func Shutdown(fd, how int) error           { return Current().Shutdown(fd, how) }
func Getsockname(fd int) (Sockaddr, error) { return sockaddr(Current().Address(fd, false)) }
func Getpeername(fd int) (Sockaddr, error) { return sockaddr(Current().Address(fd, true)) }

func Accept4(fd, flags int) (int, Sockaddr, error) {
	if flags&^newFlags != 0 {
		return -1, nil, EINVAL
	}
	accepted, from, err := Current().Accept(fd, flags)
	addr, err := sockaddr(from, err)
	return accepted, addr, err
}

func Recvfrom(fd int, p []byte, flags int) (int, Sockaddr, error) {
	n, err := Current().Read("recvfrom", fd, p, flags)
	return n, nil, err
}

func SendmsgN(fd int, p, control []byte, to Sockaddr, flags int) (int, error) {
	return SendmsgBuffers(fd, [][]byte{p}, control, to, flags)
}

func SendmsgBuffers(fd int, parts [][]byte, control []byte, _ Sockaddr, flags int) (int, error) {
	if len(control) > 0 {
		return 0, EOPNOTSUPP
	}
	n, err := gather("sendto", fd, parts, flags)
	return max(n, 0), err
}

func IoctlGetInt(fd int, request uint) (int, error) {
	if request != TIOCOUTQ && request != TIOCINQ {
		return 0, EINVAL
	}
	n, err := Current().Queued(fd, request == TIOCOUTQ)
	return max(n, 0), err
}

func Sendto(fd int, p []byte, flags int, to Sockaddr) error {
	_, err := SendmsgN(fd, p, nil, to, flags)
	return err
}

func Send(fd int, p []byte, flags int) error { return Sendto(fd, p, flags, nil) }

func SetsockoptInt(fd, level, name, value int) error {
	return Current().SetOption(fd, kernel.Option{Level: level, Name: name}, value)
}

func GetsockoptInt(fd, level, name int) (int, error) {
	return Current().GetOption(fd, kernel.Option{Level: level, Name: name})
}

type Linger struct{ Onoff, Linger int32 }

func SetsockoptLinger(fd, level, name int, linger *Linger) error {
	if linger.Onoff == 0 {
		return SetsockoptInt(fd, level, name, -1)
	}
	return SetsockoptInt(fd, level, name, int(linger.Linger))
}
