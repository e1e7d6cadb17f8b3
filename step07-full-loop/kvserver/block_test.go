package kvserver

import (
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/steptest"
)

func TestWaitersAreServedInOrderAndTheirPipelinesResume(t *testing.T) {
	f := start(t, Config{})
	waiters := []conn{f.dial(), f.dial(), f.dial()}
	for i, c := range waiters {
		c.send("BLPOP other jobs jobs 1e12\nECHO next\n") // too long for a time.Duration
		f.awaitBlocked(i + 1)
	}
	f.dial().ask("RPUSH jobs a b c d\nLLEN jobs\n", ":4\r\n:1\r\n")
	for i, c := range waiters {
		c.expect(array("jobs", "abc"[i:i+1]) + bulk("next"))
	}
	f.await("the queues to go", func(s *server) bool { return len(s.waiters) == 0 })
}

func TestAWaiterNeverSeesTheMiddleOfATransaction(t *testing.T) {
	f := start(t, Config{})
	waiter := f.dial()
	waiter.send("BLPOP jobs 0\n")
	f.awaitBlocked(1)
	f.dial().send("MULTI\nRPUSH jobs draft\nDEL jobs\nRPUSH jobs final\nEXEC\n")
	waiter.expect(array("jobs", "final"))
}

func TestATimeoutIsNeverEarlyAndEndsWithItsWait(t *testing.T) {
	f := start(t, Config{})
	c := f.dial()
	began := time.Now()
	c.ask("BLPOP jobs 0.02\n", "*-1\r\n")
	if took := time.Since(began); took < 20*time.Millisecond {
		t.Errorf("a timeout of 20 ms took %v", took)
	}
	pusher := f.dial()
	pusher.ask("PING\n", "+PONG\r\n")
	f.inOneTurn(func() {
		c.send("BLPOP jobs 0.05\nBLPOP none 0.1\nPING\n")
		pusher.send("RPUSH jobs x\n")
	})
	c.expect(array("jobs", "x") + "*-1\r\n+PONG\r\n") // a stale timer would add a null
}

func TestAWaiterThatHasGoneTakesNoElement(t *testing.T) {
	for name, leave := range map[string]func(conn){
		"closed":      func(c conn) { c.Close() },
		"reset":       func(c conn) { steptest.Must(c.t, c.Reset()) },
		"half closed": func(c conn) { c.send("PING\n"); c.halfClose() },
	} {
		for _, sameTurn := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				f := start(t, Config{})
				pusher, waiter := f.dial(), f.dial()
				waiter.send("BLPOP jobs 0\n")
				f.awaitBlocked(1)
				if sameTurn {
					f.inOneTurn(func() { pusher.send("RPUSH jobs x\n"); leave(waiter) })
				} else {
					leave(waiter)
					f.awaitClients(1)
					pusher.send("RPUSH jobs x\n")
				}
				pusher.ask("LLEN jobs\n", ":1\r\n:1\r\n")
			})
		}
	}
}

func TestAfterEndOfFileRequestsRunUntilOneWouldBlock(t *testing.T) {
	f := start(t, Config{})
	c := f.withLargeValue()
	c.send("GET large\nRPUSH l x\nBLPOP l 0\nBLPOP l 0\nSET late 1\n")
	c.halfClose()
	f.awaitSession("end of file", func(s *session) bool { return s.sawEOF })
	c.expectLast(bulk(large()) + ":1\r\n" + array("l", "x"))
	f.dial().ask("EXISTS late\n", ":0\r\n")
}

func TestASubscriberThatStopsReadingIsDroppedAndHoldsUpNobody(t *testing.T) {
	f := start(t, Config{MaxSubscriberOutput: 1 << 20})
	reader, sleeper, publisher := f.dial(), f.dial(), f.dial()
	for _, c := range []conn{reader, sleeper} {
		c.ask("SUBSCRIBE news\n", "*3\r\n$9\r\nsubscribe\r\n$4\r\nnews\r\n:1\r\n")
	}
	message := strings.Repeat("x", 256<<10)
	for range 64 {
		publisher.send(array("PUBLISH", "news", message))
		reader.expect(array("message", "news", message))
	}
	f.awaitClients(2)
	reader.Close()
	f.await("the channel to go", func(s *server) bool { return len(s.subscribers) == 0 })
}
