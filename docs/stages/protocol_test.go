//go:build exercise

package stages

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/echocheck"
)

const ping, pong, ok, null = "PING\r\n", "+PONG\r\n", "+OK\r\n", "$-1\r\n"

var bulk = echocheck.Bulk

// request returns words as a program would send them.
func request(words ...string) string {
	text := fmt.Sprintf("*%d\r\n", len(words))
	for _, word := range words {
		text += bulk(word)
	}
	return text
}

// redis checks one fact about a server with -redis, and one client of it.
func redis(t *testing.T, fact string, test func(t *testing.T, s check.Server, c *echocheck.Client)) {
	t.Helper()
	check.Serving(t, fact, func(t *testing.T, s check.Server) { test(t, s, s.Dial()) }, "-redis")
}

func hearError(t *testing.T, c *echocheck.Client, sent, cause string) {
	t.Helper()
	hearLine(t, c, sent, `^-ERR[^\r\n]*\r\n$`, `one line that starts with -ERR and ends in \r\n`, cause)
}

// refused expects an error for each request, after which the client is still served.
func refused(t *testing.T, c *echocheck.Client, cause string, requests ...string) {
	t.Helper()
	for _, sent := range requests {
		send(t, c, sent)
		hearError(t, c, sent, cause)
		ask(t, c, ping, pong, "the error for "+check.Show(sent)+" closed the client, or was more than one line, "+
			"as when the client's own bytes are copied into it")
	}
}

func TestStage17Ping(t *testing.T) {
	check.Reading = "docs/08-redis-server.md#the-idea-many-in-one-out"
	redis(t, "PING gets PONG, from a person or a program", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		ask(t, c, "ping\n", pong, `-redis does not change what is done with the bytes, the name is not put in one case, or the reply does not end in \r\n`)
		ask(t, c, ping, pong, `the name is not put in one case, or the \r stays on the end of it`)
		ask(t, c, request("PING"), pong, "a line that starts with * is not read as a number of words")
	})
	redis(t, "ECHO returns any word", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		ask(t, c, " echo  Hello \r\n", bulk("Hello"), "the line is split at each single space, or all its words are put in one case")
		for _, word := range []string{"hello", "", "two\r\nlines", "$3", "\x00\xffé"} {
			ask(t, c, request("Echo", word), bulk(word), "a word is found by looking for a line end, and not by its length in bytes")
		}
	})
	redis(t, "requests that arrive together are all answered", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		ask(t, c, request("ECHO", "a")+"\r\n\n"+ping+request("ECHO", "b"), bulk("a")+pong+bulk("b"),
			"only the first request of a read is run, or a blank line is taken for a command")
	})
	redis(t, "a wrong command gets one line of error", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		refused(t, c, "the number of words is not checked, or the client's own bytes are copied into the error",
			"FLY\r\n", request("ECHO"), request("ECHO", "a", "b"), request("FLY\r\n+OK"))
	})
}

func TestStage18Split(t *testing.T) {
	check.Reading = "docs/08-redis-server.md#in"
	const lost = "the start of a request is not kept, in a buffer of that client's own, until the rest arrives"
	redis(t, "a request may come one byte at a time", func(t *testing.T, s check.Server, c *echocheck.Client) {
		other, sent := s.Dial(), request("ECHO", "a\r\nb and more")+"echo typed\r\n"
		for i := range len(sent) {
			send(t, c, sent[i:i+1])
			ask(t, other, ping, pong, lost) // which gives the server a turn for each byte
		}
		hear(t, c, sent, bulk("a\r\nb and more")+bulk("typed"), lost)
	})
	redis(t, "a request may be larger than any read", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		word := string(echocheck.Numbered()[:1<<20])
		ask(t, c, ping+"*2\r\n$4\r\nEC", pong, "whole requests do not run while part of another follows them")
		ask(t, c, "HO\r\n"+bulk(word), bulk(word), lost)
	})
	redis(t, "a protocol error ends only that client", func(t *testing.T, s check.Server, bystander *echocheck.Client) {
		const cause = "a bad count or length is used without a check, or is taken for a request that has not all arrived"
		for _, bad := range []string{
			"*x\r\n", "*1\r\n$-5\r\n", "*1\r\n$9999999999\r\n", "*1\r\nPING\r\n", "*1\r\n\r\n", strings.Repeat("x", 70_000),
		} {
			c := s.Dial()
			ask(t, c, ping+bad, pong, cause)
			hearError(t, c, ping+bad, cause)
			must(t, "end of file after the error for "+check.Show(bad), c.ExpectEOF(), "the client is not ended, as in stage 15")
		}
		ask(t, bystander, ping, pong, cause)
	})
	redis(t, "it sleeps while a request is incomplete", func(t *testing.T, s check.Server, c *echocheck.Client) {
		ask(t, c, ping+"*2\r\n$4\r\nEC", pong, lost)
		s.Sleeps("while it has half a request", "it reads or parses again and again, where it should return to the loop")
	})
}

func TestStage20Pipeline(t *testing.T) {
	check.Reading = "docs/08-redis-server.md#out"
	redis(t, "a pipeline is answered in a few writes", func(t *testing.T, s check.Server, c *echocheck.Client) {
		const requests, mostWrites = 100, 10
		ask(t, c, ping, pong, "")
		writes, arrived := s.Usage().Writes, packets(t, c)
		ask(t, c, strings.Repeat(ping, requests), strings.Repeat(pong, requests), "")
		if n := max(s.Usage().Writes-writes, packets(t, c)-arrived); n > mostWrites {
			fail(t, "one write, or a few, for 100 requests that arrive together",
				"each command writes its reply, where it should only add it to what is owed", "the server made %d", n)
		}
	})
	check.Reading = "docs/08-redis-server.md#a-client-that-does-not-read"
	redis(t, "a client may send everything before it reads", func(t *testing.T, _ check.Server, c *echocheck.Client) {
		const requests = 6 << 10
		word := strings.Repeat("x", 4<<10)
		sent := strings.Repeat(request("ECHO", word), requests)
		must(t, "the server takes 24 MiB of requests from a client that is not yet reading", c.Send([]byte(sent)),
			"the server does not read from a client that is owed bytes, so each waits for the other")
		hear(t, c, sent, strings.Repeat(bulk(word), requests), heldBack)
	})
	value := string(echocheck.Numbered()[:1<<20])
	redis(t, "replies that are not read do not fill the memory", func(t *testing.T, s check.Server, c *echocheck.Client) {
		const cause = "every request is run at once; stop running them while much is owed"
		ask(t, c, request("SET", "big", value), ok, "")
		before := s.Resident()
		ask(t, c, strings.Repeat("GET big\r\n", 200), "$", cause)
		ask(t, s.Dial(), ping, pong, cause)
		s.Sleeps("while a client does not read its replies", "it keeps trying to run requests that are held back")
		if grown := (s.Resident() - before) >> 20; grown > 100 {
			fail(t, "200 GETs of 1 MiB, with no reply read, use less than 100 MiB", cause, "the server grew by %d MiB", grown)
		}
	})
	redis(t, "requests that were held back run when the client reads", func(t *testing.T, s check.Server, c *echocheck.Client) {
		sent, replies := strings.Repeat("GET big\r\n", 16), strings.Repeat(bulk(value), 16)
		ask(t, c, request("SET", "big", value), ok, "")
		ask(t, c, sent, replies, heldBack)
		c = s.Dial() // the kernel may have grown the first one's buffers until all the replies fit
		send(t, c, sent)
		check.NoError(t, "the client can close its sending half", c.CloseWrite())
		time.Sleep(50 * time.Millisecond) // for the server to see end of file while it owes bytes
		s.Sleeps("while it owes replies to a client that has sent end of file", "that client is still watched for input")
		hear(t, c, sent, replies, "the client is closed at end of file, while it is owed replies or has requests held back")
		must(t, "end of file after the last reply", c.ExpectEOF(), "the client's end of file was forgotten")
	})
	check.Reading = "docs/06-time-events.md#the-idea-sleep-until-the-next-deadline"
	check.Serving(t, "a long download is not taken for silence", func(t *testing.T, s check.Server) {
		var proof error
		if bestOfThree(func() error {
			recent, err := download(s.Dial(), value)
			if recent {
				proof = err
			}
			return err
		}) != nil {
			must(t, "with -idle 1000ms, a client that keeps reading gets all its replies", proof,
				"a read moves the client's deadline, but a write does not; stage 10 asks for both")
		}
	}, "-redis", "-idle", "1000ms")
}

// download reads replies for over a second. If it is cut off, it says whether the server
// must have written in the last second: more came in that time than the buffers hold.
func download(c *echocheck.Client, mebibyte string) (recent bool, _ error) {
	const replies, buffered = 60, 6
	defer c.Close()
	_ = c.SetReadBuffer(256 << 10) // it fails only if the connection has ended
	if err := c.Ask(request("SET", "big", mebibyte)+strings.Repeat("GET big\r\n", replies), ok); err != nil {
		return false, err
	}
	var began [replies]time.Time
	reply := []byte(bulk(mebibyte))
	for n := range replies {
		if began[n] = time.Now(); c.Expect(reply) != nil {
			return n >= buffered && time.Since(began[n-buffered]) < 900*time.Millisecond,
				fmt.Errorf("it was cut off after %d of %d replies of 1 MiB", n, replies)
		} else if time.Since(began[0]) > 4*time.Second {
			break // on a slow machine, that is long enough
		}
		time.Sleep(25 * time.Millisecond) // slowness is the stimulus
	}
	return false, nil
}

const heldBack = "requests that were held back are run only after a read, and no more input will come"
