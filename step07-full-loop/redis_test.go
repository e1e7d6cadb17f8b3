package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
)

// These tests watch the Redis mode as a process. Package kvserver has the rest.

func ask(t *testing.T, c *echocheck.Client, request, reply string) {
	t.Helper()
	steptest.Must(t, c.Ask(request, reply))
}

// answers reports whether c is being served, and has not been turned away.
func answers(c *echocheck.Client) bool { return c.Ask(ping.Request, ping.Reply) == nil }

// stall has the server owe a client more than its socket holds, and returns what.
func stall(t *testing.T, p *steptest.Process) (c *echocheck.Client, owed []byte) {
	t.Helper()
	reply := fmt.Appendf(nil, "$%d\r\n%s\r\n", len(echocheck.Numbered()), echocheck.Numbered())
	c = p.Dial()
	ask(t, c, "*2\r\n$4\r\nECHO\r\n"+string(reply), "$")
	return c, reply[1:]
}

func TestRedisIsIdleDuringAndAfterAStalledWrite(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			p := steptest.Start(t, "-backend", backend)
			c, owed := stall(t, p)
			p.WaitIdle()
			steptest.Must(t, c.Expect(owed))
			p.WaitIdle()
		})
	}
}

func TestRedisSendsEverythingAfterAHalfClose(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			p := steptest.Start(t, "-backend", backend)
			c, owed := stall(t, p)
			steptest.Must(t, c.CloseWrite())
			p.WaitIdle()
			steptest.Must(t, c.Expect(owed))
			steptest.Must(t, c.ExpectEOF())
		})
	}
}

func TestRedisReleasesAResetClient(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			p := steptest.Start(t, "-backend", backend)
			ask(t, p.Dial(), "PING\n", "+PONG\r\n")
			before := p.Descriptors()
			stalled, _ := stall(t, p)
			clients := []*echocheck.Client{stalled}
			for _, state := range []string{"", "*2\r\n$3\r\nGE", "MULTI\n", "BLPOP jobs 100\n", "SUBSCRIBE news\n"} {
				c := p.Dial()
				ask(t, c, "PING\n"+state, "+PONG\r\n")
				clients = append(clients, c)
			}
			for _, c := range clients {
				steptest.Must(t, c.Reset())
			}
			p.WaitDescriptors(before)
			p.WaitIdle()
		})
	}
}

func TestRedisServesOthersWhileOneSendsFlatOut(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			p := steptest.Start(t, "-backend", backend)
			hog, flood := p.Dial(), []byte(strings.Repeat("PING\r\n", 100_000))
			go func() {
				for hog.Send(flood) == nil { //nolint:revive // sending is all it does, until the test closes it
				}
			}()
			steptest.Must(t, hog.Expect([]byte("+PONG\r\n")))
			go func() { _, _ = io.Copy(io.Discard, hog) }()
			c := p.Dial()
			for range 10 {
				ask(t, c, "ECHO me\n", "$2\r\nme\r\n")
			}
		})
	}
}

var ping = echocheck.Exchange{Request: "PING\r\n", Reply: "+PONG\r\n"}

func TestRedisSurvivesRunningOutOfDescriptors(t *testing.T) {
	p := steptest.StartLimited(t, 32)
	served, _ := p.Gather(64, ping) // the count says whether some were turned away
	p.CollectGarbage()
	p.WaitIdle()
	if len(served) < 10 || len(served) >= 32 || !answers(served[0]) {
		t.Fatalf("served %d of 64 clients", len(served))
	}
	if lines := strings.Count(p.Output(), "turning clients away"); lines < 1 || lines > 3 {
		t.Errorf("it complained %d times", lines)
	}
	served[0].Close()
	steptest.Eventually(t, "room for a new client", func() bool { return answers(p.Dial()) })
}

func TestRedisOnSelectTurnsTheExcessAway(t *testing.T) {
	served, _ := steptest.Start(t, "-backend", "select").Gather(1100, ping)
	if len(served) < 1000 || len(served) >= 1024 || !answers(served[0]) {
		t.Errorf("served %d of 1,100 clients, want a few short of 1,024", len(served))
	}
}

func TestRedisTimeoutsSurviveSignals(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			p := steptest.Start(t, "-backend", backend)
			p.Pester()
			began := time.Now()
			ask(t, p.Dial(), "BLPOP jobs 0.2\n", "*-1\r\n")
			if took := time.Since(began); took < 200*time.Millisecond {
				t.Errorf("a timeout of 200 ms took %v", took)
			}
		})
	}
}

func TestRedisSendsWhatItOwesAndExitsOnASignal(t *testing.T) {
	for _, sig := range []unix.Signal{unix.SIGINT, unix.SIGTERM} {
		p := steptest.Start(t)
		c, owed := stall(t, p)
		p.Signal(sig)
		steptest.Must(t, c.Expect(owed))
		steptest.Must(t, c.ExpectEOF())
		if late, err := echocheck.Dial(p.Addr, steptest.Patience); err == nil && answers(late) {
			t.Errorf("%v: it still takes clients", sig)
		}
		c.Close()
		if code := p.Wait(); code != 0 {
			t.Errorf("%v: exit code %d, want 0", sig, code)
		}
	}
}

func TestRedisDoesNotWaitForEverForAClientThatWillNotRead(t *testing.T) {
	t.Parallel()
	p := steptest.Start(t)
	stall(t, p)
	p.Signal(unix.SIGTERM)
	if code := p.Wait(); code != 0 {
		t.Errorf("exit code %d, want 0", code)
	}
}

func TestASecondCtrlCEndsTheServerAtOnce(t *testing.T) {
	// A child inherits a signal that is ignored, as this one is in a background job.
	signal.Notify(make(chan os.Signal, 1), unix.SIGINT)
	defer signal.Reset(unix.SIGINT)
	p := steptest.Start(t)
	stall(t, p)
	steptest.Eventually(t, "the server to end", func() bool { return unix.Kill(p.PID(), unix.SIGINT) != nil })
	if code := p.Wait(); code != -1 {
		t.Errorf("exit code %d, want death by the signal", code)
	}
}

func TestRedisDropsAStuckSubscriberThoughNobodyReadsItsLog(t *testing.T) {
	t.Parallel()
	server := exec.CommandContext(t.Context(), os.Args[0], "-addr", "127.0.0.1:0")
	output, err := server.StdoutPipe()
	steptest.Must(t, err)
	server.Env, server.Stderr = append(os.Environ(), "STEPTEST_CHILD=0"), server.Stdout
	steptest.Must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the context has killed it
	var addr string
	_, err = fmt.Fscanf(output, "listening on %s", &addr)
	steptest.Must(t, errors.Join(err, output.Close()))

	var subscriber, publisher *echocheck.Client
	for _, c := range []**echocheck.Client{&subscriber, &publisher} {
		*c, err = echocheck.Dial(addr, steptest.Patience)
		steptest.Must(t, err)
		defer (*c).Close()
	}
	ask(t, subscriber, "SUBSCRIBE a\n", "*3\r\n$9\r\nsubscribe\r\n$1\r\na\r\n:1\r\n")
	tooMuch := echocheck.Bulk(strings.Repeat("x", 33<<20))
	ask(t, publisher, "*3\r\n$7\r\nPUBLISH\r\n$1\r\na\r\n"+tooMuch, ":1\r\n")
	ask(t, publisher, "PUBLISH a b\n", ":0\r\n")
}

func TestGarbageIsLimitedOnceTheHeapIsLarge(t *testing.T) {
	limitGarbageLater(100)
	heap := make([]byte, 100<<20)
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	steptest.Eventually(t, "a fifth", func() bool {
		runtime.GC()
		metrics.Read(percent)
		return percent[0].Value.Uint64() == 20
	})
	runtime.KeepAlive(heap)
}

func TestRedisHonoursItsFlags(t *testing.T) {
	p := steptest.Start(t, "-maxclients", "1", "-hz", "50")
	ask(t, p.Dial(), "CONFIG GET timeout hz\n", "*4\r\n$7\r\ntimeout\r\n$1\r\n0\r\n$2\r\nhz\r\n$2\r\n50\r\n")
	ask(t, p.Dial(), "PING\n", "-ERR max number of clients reached\r\n")
	steptest.Must(t, steptest.Start(t, "-timeout", "20ms").Dial().ExpectEOF())
}

func TestBadCountsAreRefused(t *testing.T) {
	steptest.Refuses(t, "from 1 to 500", "-hz", "0")
	steptest.Refuses(t, "from 1 to 500", "-hz", "501")
	steptest.Refuses(t, "-maxclients", "-maxclients", "many")
}
