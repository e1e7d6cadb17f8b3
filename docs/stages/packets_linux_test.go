//go:build exercise

package stages

import (
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

// packets returns how many packets with data c has received. It shows the
// writes of a server that calls send, which the kernel does not count.
func packets(t *testing.T, c *echocheck.Client) (n int) {
	t.Helper()
	raw, err := c.SyscallConn()
	steptest.Must(t, err)
	steptest.Must(t, raw.Control(func(fd uintptr) {
		info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO)
		steptest.Must(t, err)
		n = int(info.Data_segs_in)
	}))
	return n
}
