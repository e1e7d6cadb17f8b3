package proc

import (
	"context"
	"net"
	"strings"
	"testing"
	"time"

	"eventloop/docs/lab/internal/labtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func accepts(addr string) bool {
	conn, err := net.DialTimeout("tcp", addr, 10*time.Second)
	return err == nil && conn.Close() == nil
}

func TestServer(t *testing.T) {
	program := must(Build(t.Context(), "testdata/server", t.TempDir()))

	t.Run("is measured while it runs", func(t *testing.T) {
		s := must(Start(t.Context(), program, Options{}))
		defer s.Stop()
		if !accepts(s.Addr) {
			t.Errorf("nothing listens on %q", s.Addr)
		}
		if cpu := must(CPUTime(s.PID)); cpu <= 0 || cpu > 10*time.Second {
			t.Errorf("CPU time is %v", cpu)
		}
		rss, threads, fds := must(RSS(s.PID)), must(Threads(s.PID)), must(Descriptors(s.PID))
		if rss < 1<<20 || threads < 2 || fds < 4 {
			t.Errorf("%d bytes, %d threads and %d descriptors are too few", rss, threads, fds)
		}
	})

	t.Run("is found and ended under a wrapper that forks", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		s := must(Start(ctx, program, Options{Wrapper: []string{"sh", "-c", `"$@"; true`, "sh"}}))
		if must(Threads(s.PID)) == 1 {
			t.Error("PID is the shell's")
		}
		cancel()
		<-s.Done()
		// Its descriptors close one by one, so the port may outlast the pipe.
		for deadline := time.Now().Add(10 * time.Second); accepts(s.Addr); {
			if time.Now().After(deadline) {
				t.Fatal("the server outlived its context")
			}
		}
	})

	t.Run("is killed if it ignores SIGTERM", func(t *testing.T) {
		s := must(Start(t.Context(), program, Options{Args: []string{"-stubborn"}}))
		s.Stop()
		if err := s.Wait(); err == nil || !strings.Contains(err.Error(), "killed") {
			t.Errorf("it ended with %v", err)
		}
	})

	t.Run("that fails to start is quoted", func(t *testing.T) {
		_, err := Start(t.Context(), program, Options{Args: []string{"-nonsense"}})
		if err == nil || !strings.Contains(err.Error(), "not defined: -nonsense") {
			t.Errorf("got %v", err)
		}
	})
}

func TestRedisAcceptsConnectionsOnceStarted(t *testing.T) {
	s := must(StartRedis(t.Context(), labtest.Need(t, "redis-server"), Options{}))
	defer s.Stop()
	if !accepts(s.Addr) {
		t.Errorf("nothing listens on %q", s.Addr)
	}
}
