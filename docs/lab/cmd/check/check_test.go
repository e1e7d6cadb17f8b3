package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"eventloop/docs/lab/internal/labtest"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

// A server takes over a listener. These are the ones that learners write.
type server func(net.Listener)

func each(handle func(*net.TCPConn)) server {
	return func(ln net.Listener) {
		for {
			conn, err := ln.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn.(*net.TCPConn))
			}()
		}
	}
}

// relay calls write with each piece that arrives, until end of file.
func relay(conn net.Conn, write func([]byte)) {
	buf := make([]byte, 16<<10)
	for {
		n, err := conn.Read(buf)
		if err != nil {
			return
		}
		write(buf[:n])
	}
}

func echo(conn *net.TCPConn) { relay(conn, func(data []byte) { _, _ = conn.Write(data) }) }

func dropsPartialWrites(conn *net.TCPConn) {
	_ = conn.SetWriteBuffer(16 << 10) // so that it fills however slowly this runs
	raw, _ := conn.SyscallConn()
	relay(conn, func(data []byte) {
		_ = raw.Control(func(fd uintptr) { _, _ = syscall.Write(int(fd), data) })
	})
}

// closesAtEOF queues its output properly, but does not wait for it to drain.
func closesAtEOF(conn *net.TCPConn) {
	queue := make(chan []byte, 1<<16)
	defer close(queue)
	go func() {
		for data := range queue {
			_, _ = conn.Write(data)
			time.Sleep(100 * time.Microsecond) // so that it owes something however slow the client
		}
	}()
	relay(conn, func(data []byte) { queue <- append([]byte(nil), data...) })
}

func oneAtATime() server {
	var turn sync.Mutex
	return each(func(conn *net.TCPConn) {
		turn.Lock()
		defer turn.Unlock()
		echo(conn)
	})
}

func blocksInWrite() server {
	var loop sync.Mutex
	return each(func(conn *net.TCPConn) {
		relay(conn, func(data []byte) {
			loop.Lock()
			defer loop.Unlock()
			_, _ = conn.Write(data)
		})
	})
}

func acceptsOnce(ln net.Listener) {
	if conn, err := ln.Accept(); err == nil {
		ln.Close()
		echo(conn.(*net.TCPConn))
	}
}

func waitsForNewline(conn *net.TCPConn) {
	for lines := bufio.NewReader(conn); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		_, _ = conn.Write(line)
	}
}

func writesWholeBuffer(conn *net.TCPConn) {
	relay(conn, func(data []byte) { _, _ = conn.Write(data[:1024]) })
}

func check(t *testing.T, serve server, patience time.Duration) (string, error) {
	t.Helper()
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer ln.Close()
	go serve(ln)
	var out strings.Builder
	err = (options{addr: ln.Addr().String(), patience: patience}).run(t.Context(), &out)
	return out.String(), err
}

func TestSoundServerPasses(t *testing.T) {
	if out, err := check(t, each(echo), 10*time.Second); err != nil || !strings.Contains(out, "could not be checked") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestBrokenServerGetsItsCauseAndChapter(t *testing.T) {
	var all sync.WaitGroup // they mostly wait, so more at once than t.Parallel allows
	defer all.Wait()
	for name, c := range map[string]struct {
		serve                    server
		evidence, cause, chapter string
	}{
		"drops a partial write":   {each(dropsPartialWrites), "came back:", "write took only part", "02-busy-poll"},
		"serves a single client":  {oneAtATime(), "then nothing for", "blocks on one client", "02-busy-poll"},
		"closes on a half-close":  {each(closesAtEOF), "then end of file", "bytes still owed", "02-busy-poll"},
		"blocks in write":         {blocksInWrite(), `sent: "my turn\n"`, "blocks or loops in write", "02-busy-poll"},
		"accepts once":            {acceptsOnce, "refused", "accepts only once", "01-blocking-io"},
		"waits for a newline":     {each(waitsForNewline), `sent: "he"`, "waits for a newline", "01-blocking-io"},
		"writes its whole buffer": {each(writesWholeBuffer), `\x00`, "exactly the n bytes", "01-blocking-io"},
	} {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				out, err := check(t, c.serve, 2*time.Second)
				t.Log("\n" + out)
				if !errors.Is(err, term.ErrReported) {
					t.Fatalf("got %v, want a reported failure", err)
				}
				for _, want := range []string{c.evidence, c.cause, "Read: docs/" + c.chapter + ".md"} {
					if !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
						t.Errorf("the report lacks %q", want)
					}
				}
			})
		})
	}
}

func TestRedisIsRecognised(t *testing.T) {
	s, err := proc.StartRedis(t.Context(), labtest.Need(t, "redis-server"), proc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Stop()
	var out strings.Builder
	if err := (options{addr: s.Addr, patience: 10 * time.Second}).run(t.Context(), &out); !strings.Contains(out.String(), "Redis protocol") {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestAbsentServerIsNotBlamedForItsCode(t *testing.T) {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ln.Close()
	err = (options{addr: ln.Addr().String(), patience: time.Second}).run(t.Context(), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "start your server first") {
		t.Errorf("got %v", err)
	}
}

func TestInterruptDoesNotWaitForASilentServer(t *testing.T) {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer ln.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := (options{addr: ln.Addr().String(), patience: time.Hour}).run(ctx, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAddressIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"7103": "127.0.0.1:7103", ":7103": "127.0.0.1:7103", " localhost: 7103 ": "localhost:7103",
		"[::1]:7103": "[::1]:7103", "localhost": "", "127.0.0.1:0": "", "127.0.0.1:70000": "",
	} {
		if got, err := parseAddr(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("parseAddr(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}
