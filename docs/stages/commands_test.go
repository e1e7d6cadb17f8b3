//go:build exercise

package stages

import (
	"errors"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/echocheck"
)

// settles asks until the reply, of one line, is want.
func settles(t *testing.T, c *echocheck.Client, sent, want, cause string) {
	t.Helper()
	var got string
	if !echocheck.Soon(check.Patience, func() bool {
		send(t, c, sent)
		got = hearLine(t, c, sent, `\n$`, "the reply "+check.Show(want), cause)
		return got == want
	}) {
		fail(t, "the reply "+check.Show(want)+", soon", cause, "%s", exchange(sent, got, nil))
	}
}

func TestStage19SetGet(t *testing.T) {
	check.Reading = "docs/08-redis-server.md#the-code"
	redis(t, "one client gets what another has set", func(t *testing.T, s check.Server, c *echocheck.Client) {
		ask(t, c, "SET snack biscuit\r\n", ok, "SET is not yet a command")
		other := s.Dial()
		ask(t, other, "ECHO overwrite-the-buffer\r\n", bulk("overwrite-the-buffer"), "")
		ask(t, other, "GET snack\r\n", bulk("biscuit"), "each client has its own map, or the value still points into a buffer")
		ask(t, c, "SET snack apple\r\nGET snack\r\n", ok+bulk("apple"), "SET does not replace a value")
		ask(t, c, "GET Snack\r\n", null, "a missing key is taken for an empty value, or keys are put in one case")
	})
	redis(t, "keys and values may hold any bytes, or none", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		for _, word := range []string{"", "a\r\n\x00\xffB"} {
			ask(t, c, request("SET", word, word)+request("GET", word), ok+bulk(word),
				"an empty value is taken for a missing key, or bytes are treated as text")
		}
	})
	redis(t, "DEL removes, and DBSIZE counts", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		ask(t, c, "SET a 1\r\nSET b 2\r\nSET b 3\r\nDBSIZE\r\n", ok+ok+ok+":2\r\n", "DBSIZE is not the size of the map")
		ask(t, c, "DEL a\r\nDEL a\r\nGET a\r\nDBSIZE\r\n", ":1\r\n:0\r\n"+null+":1\r\n", "DEL does not look first, or does not delete")
		refused(t, c, "the number of words is not checked before they are used", "SET a\r\n", "GET\r\n", "DEL\r\n")
	})
	redis(t, "a large SET is stored though its client leaves at once", func(t *testing.T, s check.Server, c *echocheck.Client) {
		const cause = "the client is closed on a hang-up, before all that it sent has been read and run"
		value, other := string(echocheck.Numbered()[:1<<20]), s.Dial()
		send(t, c, request("SET", "big", value))
		c.Close()
		settles(t, other, "DBSIZE\r\n", ":1\r\n", cause)
		ask(t, other, "GET big\r\n", bulk(value), cause)
	})
	redis(t, "a web page cannot run commands", func(t *testing.T, s check.Server, c *echocheck.Client) {
		const cause = "POST and Host: are treated as any other unknown command"
		for _, start := range []string{"POST / HTTP/1.1\r\n", "PUT / HTTP/1.1\r\nHost: localhost\r\n"} {
			browser := s.Dial()
			send(t, browser, start+"\r\nSET stolen yes\r\n")
			if got, err := drain(browser); errors.Is(err, echocheck.ErrHung) {
				fail(t, "the client is ended", cause, "%s", exchange(start+"\r\nSET stolen yes\r\n", got, err))
			}
			ask(t, c, "GET stolen\r\n", null, cause)
		}
	})
}

func TestStage21Expiry(t *testing.T) {
	check.Reading = "docs/08-redis-server.md#expire-no-timer-for-each-key"
	redis(t, "a key is there until its time, and not after", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		const late = "a lookup does not check the key's deadline"
		ask(t, c, "SET long v EX 20\r\nSET longer v px 60000\r\n", ok+ok, "SET does not take EX and PX, in any case")
		for range 3 { // so that a sweep cannot pass by luck
			ask(t, c, "SET a v PX 20\r\nSET b v PX 20\r\n", ok+ok, "")
			time.Sleep(25 * time.Millisecond)
			ask(t, c, "GET a\r\nDEL b\r\n", null+":0\r\n", late)
		}
		ask(t, c, "GET long\r\nGET longer\r\n", bulk("v")+bulk("v"), "the time is taken in the wrong unit")
	})
	redis(t, "SET and DEL remove the old deadline", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		const cause = "the key's old deadline, or its old timer, is still in force"
		ask(t, c, "SET a old PX 50\r\nSET a new\r\nSET b old PX 50\r\nSET b new EX 60\r\n", ok+ok+ok+ok, "")
		send(t, c, "SET c old PX 50\r\nDEL c\r\nSET c new\r\n")
		for range 3 {
			hearLine(t, c, "SET, DEL and SET", `^[+:]`, "a reply to each", "")
		}
		time.Sleep(200 * time.Millisecond)
		ask(t, c, "GET a\r\nGET b\r\nGET c\r\n", strings.Repeat(bulk("new"), 3), cause)
	})
	redis(t, "a bad option changes nothing", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		refused(t, c, "the option or its number is not checked",
			"SET a v PX soon\r\n", "SET a v PX 0\r\n", "SET a v EX -1\r\n", "SET a v ZZ 5\r\n", "SET a v PX\r\n")
		ask(t, c, "GET a\r\n", null, "the value is stored before the option is checked")
	})
	redis(t, "keys that nobody asks for are freed", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		const keys = 3000
		var sets strings.Builder
		for i := range keys {
			fmt.Fprintf(&sets, "SET key%d v PX %d\r\n", i, 50+i%200)
		}
		ask(t, c, "SET stays v\r\nSET later v EX 60\r\n"+sets.String(), strings.Repeat(ok, keys+2), "")
		settles(t, c, "DBSIZE\r\n", ":2\r\n", "no timer looks for expired keys, or it fires only once")
	})
	redis(t, "keys are freed while others keep being set", func(t *testing.T, s check.Server, c *echocheck.Client) {
		ask(t, c, "SET a v PX 20\r\nSET b v PX 20\r\n", ok+ok, "")
		other := s.Dial()
		defer other.Close()
		go func() {
			for other.Send([]byte("SET later v EX 60\r\n")) == nil && other.Expect([]byte(ok)) == nil {
				time.Sleep(5 * time.Millisecond)
			}
		}()
		ask(t, c, "SET later v EX 60\r\n", ok, "")
		settles(t, c, "DBSIZE\r\n", ":1\r\n", "each SET moves the sweep's timer further off, so it never fires")
	})
	redis(t, "it sleeps while keys wait to expire", func(t *testing.T, s check.Server, c *echocheck.Client) {
		ask(t, c, "SET later v EX 60\r\n", ok, "")
		s.Sleeps("while a key has a minute to live", "the sweep runs much more than ten times a second")
	})
}

// waiter returns a client that has sent BLPOP. The PONG shows that the server has read it.
func waiter(t *testing.T, s check.Server, blpop string) *echocheck.Client {
	t.Helper()
	c := s.Dial()
	ask(t, c, ping+blpop, pong, "BLPOP blocks the thread, or replies from before it are not sent while the client waits")
	return c
}

func popped(element string) string { return request("jobs", element) }

func TestStage22Blpop(t *testing.T) {
	check.Reading = "docs/08-redis-server.md#blpop-block-the-client-not-the-thread"
	const forever, timedOut = "BLPOP jobs 0\r\n", "*-1\r\n"
	const unwoken = "a push does not serve the waiter, or its reply is added to what is owed but never written"
	const lost = "the element was given to a waiter that had left"
	redis(t, "elements leave a list in the order in which they came", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		ask(t, c, "RPUSH jobs a b\r\nRPUSH jobs c\r\n", ":2\r\n:3\r\n", "RPUSH does not add every element, or reply with the length")
		ask(t, c, forever+forever, popped("a")+popped("b"), "BLPOP does not take from the front, or reply with the key too")
		refused(t, c, "the timeout or the number of words is not checked", "BLPOP jobs soon\r\n", "BLPOP jobs -1\r\n", "RPUSH jobs\r\n")
	})
	redis(t, "a push serves the longest waiters, whose pipelines then go on", func(t *testing.T, s check.Server, c *echocheck.Client) {
		first, second, third := waiter(t, s, forever+"ECHO next\r\n"), waiter(t, s, forever), waiter(t, s, forever)
		must(t, "no reply while the list is empty", first.ExpectNothing(30*time.Millisecond),
			"a timeout of 0 is not taken as for ever, or the waiter's later requests are not held back")
		ask(t, c, "RPUSH jobs a b\r\n", ":2\r\n", "the length is taken after the waiters are served")
		hear(t, first, forever, popped("a"), unwoken+", or the waiters are not served in order")
		hear(t, first, forever+"ECHO next\r\n", bulk("next"), heldBack)
		hear(t, second, forever, popped("b"), "a push serves only one waiter, however many elements it brings")
		ask(t, c, "RPUSH jobs c\r\n", ":1\r\n", "")
		hear(t, third, forever, popped("c"), unwoken)
	})
	redis(t, "a wait ends once, by a push or by its timeout", func(t *testing.T, s check.Server, c *echocheck.Client) {
		const blpop, timeout = "BLPOP jobs 0.3\r\n", 300 * time.Millisecond
		served := waiter(t, s, blpop)
		ask(t, c, "RPUSH jobs a\r\n", ":1\r\n", "")
		if hearLine(t, served, blpop, `^\*`, "an array", unwoken) == timedOut {
			t.Skip("skipped: this machine was too busy to push within 0.3 seconds")
		}
		hear(t, served, blpop, bulk("jobs")+bulk("a"), unwoken)
		start := time.Now()
		ask(t, c, blpop+ping, timedOut+pong, "no timer ends the wait, or the client's later requests do not run after it")
		notEarly(t, "the wait times out", start, timeout, "the timeout loses its fraction, or is in the wrong unit")
		ask(t, served, ping, pong, "a push does not remove the waiter's timer")
		ask(t, served, "RPUSH jobs b\r\n"+forever, ":1\r\n"+popped("b"), "a timeout does not remove the waiter from the queue")
	})
	redis(t, "a waiter that has left takes nothing", func(t *testing.T, s check.Server, c *echocheck.Client) {
		gone := waiter(t, s, forever)
		check.NoError(t, "the client can close its sending half", gone.CloseWrite())
		must(t, "a waiter that sends end of file is closed", gone.ExpectEOF(), "a waiter is not watched for input")
		heir := s.Dial() // it gets the free number
		ask(t, heir, ping, pong, "")
		ask(t, c, "RPUSH jobs a\r\n"+forever, ":1\r\n"+popped("a"), lost)
		ask(t, heir, ping, pong, "a waiter that has left is still in the queue, and its number now belongs to another client")
	})
	redis(t, "it sleeps while a client waits", func(t *testing.T, s check.Server, _ *echocheck.Client) {
		waiter(t, s, forever+ping)
		s.Sleeps("while a client waits in BLPOP", "the list, or the waiter's held-back request, is tried again in every turn")
	})
	redis(t, "a waiter that leaves in the turn of a push takes nothing", func(t *testing.T, s check.Server, c *echocheck.Client) {
		needRealKernel(t)
		gone := waiter(t, s, forever)
		paused(s, func() {
			s.Sleeps("while it is paused", "")
			send(t, c, "RPUSH jobs a\r\n")
			gone.Close()
		})
		hear(t, c, "RPUSH jobs a\r\n", ":1\r\n", "")
		ask(t, c, forever, popped("a"), lost+" in the same turn; try a read on it first")
	})
	redis(t, "a request that a waiter sends in the turn of a push is kept", func(t *testing.T, s check.Server, c *echocheck.Client) {
		needRealKernel(t)
		w := waiter(t, s, forever)
		paused(s, func() {
			s.Sleeps("while it is paused", "")
			send(t, c, "RPUSH jobs a\r\n")
			send(t, w, ping)
		})
		hear(t, w, forever+ping, popped("a")+pong, "the read that looks whether a waiter has left throws away the bytes that it gets")
	})
	check.Serving(t, "redis-cli can use it", redisCLI, "-redis")
}

func redisCLI(t *testing.T, s check.Server) {
	t.Helper()
	if _, err := exec.LookPath("redis-cli"); err != nil {
		t.Skip("skipped: redis-cli is not installed")
	}
	host, port, _ := net.SplitHostPort(s.Addr)
	cli := exec.CommandContext(t.Context(), "redis-cli", "-h", host, "-p", port)
	cli.Stdin = strings.NewReader("set greeting \"hello there\"\nget greeting\nrpush jobs resize\nblpop jobs 1\n")
	output, err := cli.Output()
	check.NoError(t, "redis-cli runs set, get, rpush and blpop", err)
	check.Equal(t, "what redis-cli prints", string(output), "OK\nhello there\n1\njobs\nresize\n")
}
