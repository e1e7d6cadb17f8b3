package sock_test

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
)

func TestAddressesAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"127.0.0.1:7101":    "127.0.0.1:7101",
		" LocalHost:80\r\n": "127.0.0.1:80",
		":0":                "127.0.0.1:0",
		"7103":              "127.0.0.1:7103",
		"[::1]:7101":        "[::1]:7101",
		"0.0.0.0:1":         "0.0.0.0:1",
	} {
		if got, err := sock.ParseAddr(text); err != nil || got.String() != want {
			t.Errorf("ParseAddr(%q) = %v, %v, want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "localhost", "127.0.0.1", ":65536", ":-1", "::1:80", "name.test:80"} {
		if got, err := sock.ParseAddr(text); err == nil {
			t.Errorf("ParseAddr(%q) = %v, want an error", text, got)
		}
	}
}

func TestPendingClientsArriveReadyForALoop(t *testing.T) {
	for _, addr := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(addr, func(t *testing.T) {
			ln, err := sock.Listen(addr)
			if errors.Is(err, unix.EADDRNOTAVAIL) || errors.Is(err, unix.EAFNOSUPPORT) {
				t.Skip("this machine has no IPv6")
			}
			steptest.Must(t, err)
			defer ln.Close()
			steptest.Must(t, unix.SetNonblock(ln.FD, true))
			fds := ln.AcceptPending()
			if len(fds) != 0 {
				t.Fatalf("accepted %v before anyone connected", fds)
			}

			c, err := echocheck.Dial(ln.Addr.String(), steptest.Patience)
			steptest.Must(t, err)
			defer c.Close()
			steptest.Eventually(t, "the client", func() bool {
				fds = ln.AcceptPending()
				return len(fds) == 1
			})
			defer unix.Close(fds[0])
			if flags, _ := unix.FcntlInt(uintptr(fds[0]), unix.F_GETFL, 0); flags&unix.O_NONBLOCK == 0 {
				t.Error("the client's socket blocks")
			}
			if on, _ := unix.GetsockoptInt(fds[0], unix.IPPROTO_TCP, unix.TCP_NODELAY); on <= 0 {
				t.Error("the client's socket delays small writes")
			}
			on, _ := unix.GetsockoptInt(fds[0], unix.SOL_SOCKET, unix.SO_KEEPALIVE)
			probes, _ := unix.GetsockoptInt(fds[0], unix.IPPROTO_TCP, unix.TCP_KEEPCNT)
			apart, _ := unix.GetsockoptInt(fds[0], unix.IPPROTO_TCP, unix.TCP_KEEPINTVL)
			if on <= 0 || probes != 3 || apart != 100 {
				t.Errorf("keepalive is %d, with %d probes %d s apart: a vanished client would stay", on, probes, apart)
			}
		})
	}
}
