package compat

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/labtest"
	"eventloop/docs/lab/internal/proc"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of the random commands")
	rounds = flag.Int("rounds", 3000, "pipelines to send in each protocol")
)

const patience = 20 * time.Second

// servers are the addresses of Redis and of step 07, in that order.
type servers [2]string

func startBoth(t *testing.T) servers {
	t.Helper()
	// Redis looks at timeouts on its cron tick, so a fast tick keeps the test quick.
	redis, err := proc.StartRedis(t.Context(), labtest.Need(t, "redis-server"),
		proc.Options{Args: []string{"--hz", "500", "--databases", "1"}})
	must(t, err)
	t.Cleanup(redis.Stop)
	both := servers{redis.Addr, startServer(t)}
	if regexp.MustCompile(`redis_version:[0-7]\.`).MatchString(both.dial(t).ask("INFO server\r\n")[0]) {
		lacking(t, "redis-server 8 or later, as some error texts have changed")
	}
	return both
}

// A twin is a client that is connected to both servers.
type twin struct {
	t     *testing.T
	conns [2]net.Conn
}

func (both servers) dial(t *testing.T) twin {
	t.Helper()
	client := twin{t: t}
	for i, addr := range both {
		conn, err := net.Dial("tcp", addr)
		must(t, err)
		t.Cleanup(func() { conn.Close() })
		client.conns[i] = conn
	}
	return client
}

func (c twin) send(wire string) {
	c.t.Helper()
	for _, conn := range c.conns {
		must(c.t, conn.SetDeadline(time.Now().Add(patience)))
		_, err := io.WriteString(conn, wire)
		must(c.t, err)
	}
}

// ask returns all that each server sends, up to its answer to a closing PING.
func (c twin) ask(wire string) (replies [2]string) {
	c.t.Helper()
	c.send(wire + "PING the-end\r\n")
	buf := make([]byte, 16<<10)
	for i, conn := range c.conns {
		for !strings.Contains(replies[i], "the-end\r\n") {
			n, err := conn.Read(buf)
			if err != nil {
				c.t.Fatalf("sent %q\ngot %q\nthen %v", wire, replies, err)
			}
			replies[i] += string(buf[:n])
		}
	}
	return replies
}

// agree fails unless the replies match, line for line, after any tidying.
func (c twin) agree(wire string, tidy func(lines []string) []string, options ...cmp.Option) {
	c.t.Helper()
	replies := c.ask(wire)
	redis, ours := strings.Split(replies[0], "\r\n"), strings.Split(replies[1], "\r\n")
	if tidy != nil {
		redis, ours = tidy(redis), tidy(ours)
	}
	if !cmp.Equal(redis, ours, options...) {
		c.t.Fatalf("-seed %d: sent %q\n(-Redis +ours):\n%s", *seed, wire, cmp.Diff(redis, ours))
	}
}

// near lets two times to live differ by what a slow machine could explain.
func near(slack int64) cmp.Option {
	return cmp.Comparer(func(a, b string) bool {
		x, _ := strconv.ParseInt(strings.TrimPrefix(a, ":"), 10, 64)
		y, _ := strconv.ParseInt(strings.TrimPrefix(b, ":"), 10, 64)
		return a == b || x > 0 && y > 0 && max(x-y, y-x) <= slack
	})
}

func sorted(lines []string) []string { return slices.Sorted(slices.Values(lines)) }

// hideIdentity removes the values of HELLO that are each server's own.
func hideIdentity(lines []string) []string {
	version := slices.Index(lines, "version")
	lines[version+1], lines[version+2], lines[slices.Index(lines, "id")+1] = "", "", ""
	return lines[:slices.Index(lines, "modules")]
}

func inBothProtocols(t *testing.T, test func(t *testing.T, g generator, dial func() twin)) {
	t.Helper()
	for _, protocol := range []uint64{2, 3} {
		t.Run(fmt.Sprint("RESP", protocol), func(t *testing.T) {
			t.Parallel()
			both := startBoth(t)
			test(t, generator{rand.New(rand.NewPCG(*seed, protocol))}, func() twin {
				client := both.dial(t)
				client.agree(fmt.Sprintf("HELLO %d\r\n", protocol), hideIdentity)
				return client
			})
		})
	}
}

func TestRandomCommandsGetRedissReplies(t *testing.T) {
	inBothProtocols(t, func(_ *testing.T, g generator, dial func() twin) {
		clients := []twin{dial(), dial(), dial()}
		for range *rounds {
			client := clients[g.IntN(len(clients))]
			client.agree(g.encode(g.pipeline()...), nil)
			// These replies have no fixed order, or depend on the clock.
			switch g.IntN(6) {
			case 0:
				client.agree(g.encode(g.fill("KEYS {pattern}")), sorted)
			case 1:
				client.agree(g.encode(g.fill("TTL {key}")), nil, near(int64(patience.Seconds())))
			case 2:
				client.agree(g.encode(g.fill("PTTL {key}")), nil, near(patience.Milliseconds()))
			case 3: // with so high a count, both finish in one call
				client.agree(g.encode(g.fill("SCAN {cursor} COUNT 1000 {scanopt} {scanopt}")), sorted)
			default:
				client.agree("UNSUBSCRIBE\r\n", sorted)
			}
		}
	})
}

func TestWaitersAreServedAsRedisServesThem(t *testing.T) {
	inBothProtocols(t, func(_ *testing.T, g generator, dial func() twin) {
		pusher, waiters := dial(), []twin{dial(), dial(), dial(), dial()}
		key := func() string { return g.pick("p", "q", "r") }
		for range *rounds / 30 {
			pusher.agree("FLUSHALL\r\n", nil)
			for i, waiter := range waiters {
				waiter.send(g.encode(request{g.pick("BLPOP", "BRPOP"), key(), key(), g.pick("0", "1e12")}))
				pusher.awaitBlocked(i + 1)
			}
			pushes := []request{{"MULTI"}, {"RPUSH", key(), "1", "2"}, {"LPUSH", key(), "3"}, {"DEL", key()},
				{"SET", key(), "text"}, {"RPUSH", key(), "4"}, {"EXEC"}, {"LLEN", key()}}
			pusher.agree(g.encode(pushes[g.IntN(2):]...), nil)
			pusher.agree("FLUSHALL\nRPUSH p a b c d\nRPUSH q e f g h\nRPUSH r i j k l\n", nil)
			for _, waiter := range waiters {
				waiter.agree("", nil)
			}
		}
	})
}

func (c twin) awaitBlocked(n int) {
	c.t.Helper()
	want := fmt.Sprintf("\nblocked_clients:%d\r", n)
	for start := time.Now(); time.Since(start) < patience; {
		if info := c.ask("INFO clients\r\n"); strings.Contains(info[0], want) && strings.Contains(info[1], want) {
			return
		}
	}
	c.t.Fatalf("%d clients never blocked", n)
}

func TestBrokenRequestsGetRedissErrors(t *testing.T) {
	both := startBoth(t)
	for _, wire := range []string{
		"*x\r\n", "*01\r\n", "*+1\r\n", "*\r\n", "*2147483648\r\n", "*1\r\n$-5\r\n", "*1\r\n$9999999999\r\n",
		"*1\r\n$536870913\r\n", "*1\r\n$ 4\r\n", "*1\r\n+PING\r\n", "*2\r\n$4\r\nECHO\r\n\n\r\n",
		"GET \"a\r\n", "GET 'a'b\r\n", "*0\r\n*-1\r\n\r\nQUIT\r\n", `ECHO a"\x4g\x41\q\n"` + "\nECHO 'a\\'\\n'\nQUIT\n",
	} {
		client := both.dial(t)
		client.send("PING\r\n" + wire)
		redis, err := io.ReadAll(client.conns[0])
		must(t, err)
		ours, err := io.ReadAll(client.conns[1])
		must(t, err)
		if diff := cmp.Diff(string(redis), string(ours)); diff != "" {
			t.Errorf("sent %q (-Redis +ours):\n%s", wire, diff)
		}
	}
}
