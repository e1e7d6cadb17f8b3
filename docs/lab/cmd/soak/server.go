package main

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"os"
	"runtime"
	"sync"
	"time"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
	"eventloop/step01-blocking-io/cli"
	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/kvserver"
)

// serverEnv makes this program the server, so that it has a heap of its own.
const serverEnv = "SOAK_SERVER"

const patience = 30 * time.Second

// serve is step 07 with one more command, as only a collection tells what is live.
func serve(ctx context.Context) error {
	listener := cli.Start(7)
	loop, err := ae.New("")
	if err != nil {
		return err
	}
	defer loop.Close()
	return kvserver.Serve(ctx, listener, loop, kvserver.Config{
		MaxClients: math.MaxInt32,
		Commands:   []kvserver.Command{{Name: "liveheap", Arity: 1, Run: liveHeap}},
	})
}

func liveHeap(call *kvserver.Call) error {
	runtime.GC()
	runtime.GC() // a sync.Pool's contents outlive one collection
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	call.Reply.Int(int64(stats.HeapAlloc))
	return nil
}

// A server is the process under test, and one well-behaved connection to it.
type server struct {
	*proc.Server
	mu      sync.Mutex
	control *echocheck.Client
	replies *bufio.Reader
}

func startServer(ctx context.Context) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process, err := proc.Start(ctx, self, proc.Options{Env: []string{serverEnv + "=1"}})
	if err != nil {
		return nil, err
	}
	control, err := echocheck.Dial(process.Addr, patience)
	if err != nil {
		process.Stop()
		return nil, err
	}
	s := &server{Server: process, control: control, replies: bufio.NewReader(control)}
	if _, err := s.askInt("DBSIZE"); err != nil { // so that it has been accepted
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *server) stop() {
	s.control.Close()
	s.Stop()
}

// askInt runs a command whose reply is an integer. Any goroutine may call it.
func (s *server) askInt(command string) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.control.SetDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	if err := s.control.Send([]byte(command + "\n")); err != nil {
		return 0, err
	}
	line, err := s.replies.ReadString('\n')
	if err == nil {
		_, err = fmt.Sscanf(line, ":%d", &n)
	}
	if err != nil {
		return 0, fmt.Errorf("%s gave %q: %w", command, line, err)
	}
	return n, nil
}

func (s *server) expectInt(command string, want int) error {
	got, err := s.askInt(command)
	if err == nil && got != want {
		return fmt.Errorf("%s gave %d, not %d", command, got, want)
	}
	return err
}

// awaitEmpty waits for the last clients to be closed and the last keys to expire.
func (s *server) awaitEmpty(ctx context.Context, descriptors int) error {
	for start := time.Now(); measure.Sleep(ctx, 20*time.Millisecond) == nil; {
		open, err := proc.Descriptors(s.PID)
		if err != nil {
			return err
		}
		keys, err := s.askInt("DBSIZE")
		if err != nil || open == descriptors && keys == 0 {
			return err
		}
		if time.Since(start) > patience {
			return fmt.Errorf("the server has %d keys and %d descriptors, not 0 and %d", keys, open, descriptors)
		}
	}
	return ctx.Err()
}
