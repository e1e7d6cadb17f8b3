package echocheck

import (
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"syscall"
)

// receivesTheReady sees calls of recv, which Linux does not count. An urgent
// byte does not make a socket readable, but any recv takes it from the queue.
// A server that takes it at once, or is woken by it, is not judged.
func (t *trial) receivesTheReady(silent, talker *Client) {
	conn, ok := silent.Conn.(*net.TCPConn)
	if !ok {
		return
	}
	raw, err := conn.SyscallConn()
	t.must(err)
	t.settle()                                                                                               // its last turn must be over
	t.must(raw.Control(func(fd uintptr) { _ = syscall.Sendto(int(fd), []byte("!"), syscall.MSG_OOB, nil) })) // if it fails, none is queued
	if queued(conn) != "1" || AwaitSleep(t.Process, silent.Patience) != nil || queued(conn) != "1" {
		return
	}
	t.must(talker.RoundTrip("hello\n"))
	t.must(talker.RoundTrip("hello\n")) // so a whole turn has passed
	if queued(conn) == "0" {
		t.must(errors.New("the server read from a client that was not ready, when another spoke"))
	}
}

// queued returns, in hexadecimal, how many bytes wait at the server's end of
// conn. It returns "" if that end is not listed as connected.
func queued(conn *net.TCPConn) string {
	row := regexp.MustCompile(fmt.Sprintf(`:%04X \w+:%04X 01 \w+:0*(\w+) `,
		conn.RemoteAddr().(*net.TCPAddr).Port, conn.LocalAddr().(*net.TCPAddr).Port))
	for range 3 { // a listing can miss a row while other sockets come and go
		table, _ := os.ReadFile("/proc/net/tcp")
		if match := row.FindSubmatch(table); match != nil {
			return string(match[1])
		}
	}
	return ""
}
