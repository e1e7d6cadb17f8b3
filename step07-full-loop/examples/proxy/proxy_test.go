package main

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

// upstream starts a server for the proxy to reach, and returns its name.
func upstream(t *testing.T, serve func(net.Conn)) string {
	t.Helper()
	if child.OnModel() {
		t.Skip("skipped: the model kernel cannot connect to another program")
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	steptest.Must(t, err)
	t.Cleanup(func() { ln.Close() })
	go func() {
		for conn, err := ln.Accept(); err == nil; conn, err = ln.Accept() {
			go func() { defer conn.Close(); serve(conn) }()
		}
	}()
	return strings.Replace(ln.Addr().String(), "127.0.0.1", "localhost", 1)
}

func echo(conn net.Conn) { _, _ = io.Copy(struct{ io.Writer }{conn}, struct{ io.Reader }{conn}) }

func expectReset(t *testing.T, c *echocheck.Client) {
	t.Helper()
	if n, err := c.Receive(make([]byte, 1)); !errors.Is(err, unix.ECONNRESET) {
		t.Errorf("read %d bytes and %v, want a reset", n, err)
	}
}

// dialDoomed connects a client that will be reset, perhaps before Dial returns.
func dialDoomed(t *testing.T, p *steptest.Process) {
	t.Helper()
	if c, err := echocheck.Dial(p.Addr, steptest.Patience); !errors.Is(err, unix.ECONNRESET) {
		steptest.Must(t, err)
		defer c.Close()
		expectReset(t, c)
	}
}

func TestEveryByteAndTheHalfCloseArePassedOn(t *testing.T) {
	p := steptest.Start(t, "-to", upstream(t, echo))
	c, data := p.Served(), echocheck.Numbered()
	sent := data[:c.Stall(data)]
	steptest.Must(t, c.CloseWrite())
	p.Served()
	p.WaitIdle()
	steptest.Must(t, c.Expect(sent))
	steptest.Must(t, c.ExpectEOF())
}

func TestAClientThatNeverReadsIsHeldBack(t *testing.T) {
	c, data := steptest.Start(t, "-to", upstream(t, echo)).Served(), echocheck.Numbered()
	for sent := 0; c.Stall(data) == len(data); sent += len(data) {
		if sent > 256<<20 {
			t.Fatalf("the proxy has taken %d MiB that it cannot pass on", sent>>20)
		}
	}
}

func TestAResetIsPassedOnAndFreesBothSockets(t *testing.T) {
	ended := make(chan error, 1)
	p := steptest.Start(t, "-to", upstream(t, func(conn net.Conn) {
		_, _ = conn.Write([]byte("hi"))
		_, err := conn.Read(make([]byte, 1))
		ended <- err
	}))
	c := p.Dial()
	steptest.Must(t, c.Expect([]byte("hi")))
	open := p.Descriptors()
	steptest.Must(t, c.Reset())
	p.WaitDescriptors(open - 2)
	if err := <-ended; !errors.Is(err, unix.ECONNRESET) {
		t.Errorf("the server read %v, want a reset", err)
	}
}

func TestAReplyArrivesThoughTheClientWritesToAServerThatHasClosed(t *testing.T) {
	steptest.Must(t, child.Watchable()) // the real Linux, which says what has been delivered
	reply, closed := echocheck.Numbered()[:512<<10], make(chan struct{})
	c := steptest.Start(t, "-to", upstream(t, func(conn net.Conn) {
		_, _ = conn.Write(reply)
		raw, _ := conn.(*net.TCPConn).SyscallConn()
		_ = raw.Control(func(fd uintptr) {
			echocheck.Soon(steptest.Patience, func() bool { return sock.Delivered(int(fd)) })
		})
		conn.Close()
		close(closed)
	})).Dial()
	<-closed
	steptest.Must(t, c.Send(echocheck.Numbered()))
	steptest.Must(t, c.Expect(reply))
	steptest.Must(t, c.ExpectEOF())
}

func TestAnUploadToAServerThatHasClosedFails(t *testing.T) {
	steptest.Must(t, child.Watchable())
	c := steptest.Start(t, "-to", upstream(t, func(net.Conn) {})).Dial()
	steptest.Must(t, c.ExpectEOF())
	if c.Send(bytes.Repeat(echocheck.Numbered(), 3)) == nil { // more than the buffers on the way hold
		t.Error("24 MiB were taken, and nobody read them")
	}
}

func TestAServerThatNeverStopsSendingIsToldThatItsClientHasClosed(t *testing.T) {
	steptest.Must(t, child.Watchable())
	ended := make(chan error, 1)
	steptest.Start(t, "-to", upstream(t, func(conn net.Conn) {
		_ = conn.SetDeadline(time.Now().Add(steptest.Patience))
		_, err := io.Copy(io.Discard, conn)
		for err == nil {
			_, err = conn.Write(make([]byte, 1000))
		}
		ended <- err
	})).Dial().Close()
	if err := <-ended; errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the server is still sending: %v", err)
	}
}

func TestARefusalIsLoggedAndPassedOn(t *testing.T) {
	ln, err := sock.Listen(":0")
	steptest.Must(t, err)
	ln.Close()
	p := steptest.Start(t, "-to", ln.Addr.String())
	dialDoomed(t, p)
	p.WaitOutput("connection refused")
}

func TestAConnectThatHangsTimesOut(t *testing.T) {
	steptest.Must(t, child.Watchable()) // the real Linux, which ignores callers while a listener's queue is full
	ln, err := sock.Listen(":0")
	steptest.Must(t, err)
	defer ln.Close()
	steptest.Must(t, unix.Listen(ln.FD, 0))
	first, err := echocheck.Dial(ln.Addr.String(), steptest.Patience)
	steptest.Must(t, err)
	defer first.Close()
	p := steptest.Start(t, "-to", ln.Addr.String(), "-timeout", "50ms")
	dialDoomed(t, p)
	p.WaitOutput("timed out")
}

func TestSIGTERMLetsClientsFinish(t *testing.T) {
	p := steptest.Start(t, "-to", upstream(t, echo), "-grace", "0")
	c := p.Served()
	p.Signal(unix.SIGTERM)
	steptest.Eventually(t, "the listener to close", func() bool {
		late, err := echocheck.Dial(p.Addr, steptest.Patience)
		return err != nil || late.Close() != nil
	})
	steptest.Must(t, c.RoundTrip("not done yet\n"))
	c.Close()
	if code := p.Wait(); code != 0 {
		t.Errorf("exit code %d, want 0", code)
	}
}

func TestAClientCannotOutstayTheGrace(t *testing.T) {
	p := steptest.Start(t, "-to", upstream(t, echo), "-grace", "20ms")
	c := p.Served()
	p.Signal(unix.SIGTERM)
	expectReset(t, c)
	if code := p.Wait(); code != 0 {
		t.Errorf("exit code %d, want 0", code)
	}
}

func TestABadTargetGetsOneLine(t *testing.T) {
	for _, to := range []string{"localhost", ":80", "localhost:0", "localhost:99999"} {
		steptest.Refuses(t, "want a host and a port", "-to", to)
	}
}
