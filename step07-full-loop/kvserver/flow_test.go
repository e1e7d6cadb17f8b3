package kvserver

import (
	"io"
	"strings"
	"sync"
	"testing"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

// large is more than a socket's buffers hold.
var large = sync.OnceValue(func() string { return string(echocheck.Numbered()) })

// withLargeValue returns a client that has stored large() at the key "large".
func (f fixture) withLargeValue() conn {
	f.t.Helper()
	c := f.dial()
	c.ask(array("SET", "large", large()), "+OK\r\n")
	return c
}

func TestAClientThatDoesNotReadIsPausedAndLosesNothing(t *testing.T) {
	const gets = 50_000
	f := start(t, Config{})
	c, value := f.dial(), large()[:10_000]
	c.ask(array("SET", "k", value), "+OK\r\n")
	spent := allocatedBy(func() {
		c.send(strings.Repeat("GET k\r\n", gets))
		f.awaitSession("a pause", func(s *session) bool { return s.stalled && s.out.Len() >= pauseOutput })
		f.dial().ask("PING\n", "+PONG\r\n")
	})
	if spent > 32<<20 {
		t.Errorf("350 KB of requests for 500 MB of replies cost %d bytes", spent)
	}
	replies := []byte(strings.Repeat(bulk(value), 100))
	for range gets / 100 { // with no new input to wake the server
		steptest.Must(t, c.Expect(replies))
	}
}

func TestRequestsDoNotPileUpBehindFewerReplies(t *testing.T) {
	const sets = 3000 // 30 MB of them, behind 10 MB of copied replies, or 80 MiB of shared ones
	for value, gets := range map[string]int{large()[:10_000]: 1000, large(): 10} {
		f := start(t, Config{})
		c := f.dial()
		c.ask(array("SET", "v", value), "+OK\r\n")
		c.send(strings.Repeat("GET v\n", gets) + strings.Repeat(array("SET", "k", large()[:10_000]), sets))
		f.awaitKeys(2)
		f.awaitSession("the requests to run", func(s *session) bool { return s.in.Len() < 11<<20 })
		for range gets {
			c.expect(bulk(value))
		}
		c.expect(strings.Repeat("+OK\r\n", sets))
	}
}

func TestAPipelineWrittenBeforeAnyReadingCompletes(t *testing.T) {
	const commands = 2_000_000
	c := start(t, Config{}).dial()
	c.ask(strings.Repeat(array("PING"), commands), strings.Repeat("+PONG\r\n", commands))
}

func TestALongBacklogSharesEachTurnWithOtherClients(t *testing.T) {
	const commands = 100_000
	var inThisTurn, most int
	f := start(t, Config{Commands: []Command{{Name: "n", Arity: 1, Run: func(call *Call) error {
		if inThisTurn++; most == 0 {
			call.server.loop.SetAfterSleep(func() { inThisTurn = 0 })
		}
		most = max(most, inThisTurn)
		call.Reply.OK()
		return nil
	}}}})
	c := f.dial()
	c.send("BLPOP gate 0\n" + strings.Repeat("n\n", commands))
	f.awaitSession("the backlog", func(s *session) bool { return s.in.Len() == 2*commands })
	f.dial().send("RPUSH gate open\n")
	c.expect(array("gate", "open") + strings.Repeat("+OK\r\n", commands))
	f.await("the count", func(*server) bool {
		if most > turnShare/requestCost {
			t.Errorf("one turn ran %d of its commands", most)
		}
		return true
	})
}

func TestAReplyPastTheOutputLimitDropsItsClientCheaply(t *testing.T) {
	f := start(t, Config{MaxOutput: 1 << 20})
	bystander := f.dial()
	bystander.ask(array("SET", "k", large()[:100_000]), "+OK\r\n")
	for _, greedy := range []string{
		"MGET" + strings.Repeat(" k", 5000) + "\n",
		"MULTI\n" + strings.Repeat("GET k\n", 5000) + "SET finished yes\nEXEC\n",
	} {
		c := f.dial()
		spent := allocatedBy(func() {
			c.send(greedy)
			c.rest()
		})
		if spent > 16<<20 && !child.OnModel() { // the model kernel allocates too
			t.Errorf("asking for 500 MB cost %d bytes", spent)
		}
	}
	bystander.ask("GET finished\n", bulk("yes"))
}

func TestAClientPastTheInputLimitIsDropped(t *testing.T) {
	f := start(t, Config{MaxInput: 100_000})
	for _, opening := range []string{"BLPOP none 0\n", "MULTI\n", "*999999\r\n"} {
		c := f.dial()
		c.ask("PING\n"+opening, "+PONG\r\n")
		request := array("SET", "k", "v")
		if opening[0] == '*' {
			request = bulk("argument")
		}
		c.Stall([]byte(strings.Repeat(request, 20_000)))
		go func() { _, _ = io.Copy(io.Discard, c) }()
		f.awaitClients(0)
	}
}

func TestAClientThatOutrunsTheServerIsHeldBackNotDropped(t *testing.T) {
	c := start(t, Config{MaxInput: 2 * readSize}).dial()
	c.ask(strings.Repeat("\n", 8*readSize)+"PING\n", "+PONG\r\n")
}

func TestTheClientAfterTheLastGetsRedissError(t *testing.T) {
	f := start(t, Config{MaxClients: 2})
	first, second := f.dial(), f.dial()
	second.ask("PING\n", "+PONG\r\n")
	third := f.dial()
	third.send("PING\n")
	third.expectLast("-ERR max number of clients reached\r\n")
	first.send("QUIT\n")
	first.expectLast("+OK\r\n")
	f.dial().ask("PING\n", "+PONG\r\n")
}

func TestShutdownSendsTheRepliesOwed(t *testing.T) {
	f := start(t, Config{})
	c, waiter := f.withLargeValue(), f.dial()
	waiter.send("BLPOP none 0\n")
	f.awaitBlocked(1)
	c.send("GET large\nPING\n")
	f.awaitStall()
	f.shutDown()
	waiter.expectLast("")
	c.send("SET too late\n")
	c.expectLast(bulk(large()) + "+PONG\r\n")
}

func TestAnIdleClientHoldsNoSession(t *testing.T) {
	f := start(t, Config{})
	c := f.withLargeValue()
	c.send("MULTI\nPING\nEXEC\nSUBSCRIBE a\nUNSUBSCRIBE\nBLPOP none 0.001\nGET large\n")
	go func() { _, _ = io.Copy(io.Discard, c) }()
	f.await("the session to be released", func(s *server) bool {
		for _, c := range s.clients {
			return s.stats.commands == 8 && c.session == nil
		}
		return false
	})
}

func TestGETAndOverwritingSETAllocateNothing(t *testing.T) {
	s, err := newServer(nil, nil, Config{})
	steptest.Must(t, err)
	c := new(client)
	s.attend(c)
	c.out.Reserve(1 << 20) // under the race detector, the pool forgets on purpose
	requests := []byte(array("SET", "key", "value") + array("GET", "key") + "set key other\nget none\n")
	if allocs := testing.AllocsPerRun(100, func() { s.run(c, requests) }); allocs > 0 || s.stats.commands != 404 {
		t.Errorf("%v allocations a run, over %d commands", allocs, s.stats.commands)
	}
}
