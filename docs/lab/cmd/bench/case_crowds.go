package main

import (
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"eventloop/docs/lab/internal/measure"
)

// tell has each client send a request.
func (t *trial) tell(crowd *measure.Crowd, request func(i int) string) {
	for i, conn := range crowd.Clients {
		t.check(conn.Send([]byte(request(i))))
	}
}

// awaitInfo waits until INFO gives this count of clients.
func (t *trial) awaitInfo(field string, count int) {
	want := field + ":" + strconv.Itoa(count) + "\r\n"
	for t.err == nil && !strings.Contains(t.once(askLoosely(field, "INFO", "clients")), want) {
		t.sleep(5 * time.Millisecond)
	}
}

// hear checks that each client in turn receives what it should.
func (t *trial) hear(crowd *measure.Crowd, want func(i int) string) {
	for i, conn := range crowd.Clients {
		if !t.check(conn.Expect([]byte(want(i)))) {
			return
		}
	}
}

var subscribe = ask("*3\r\n"+bulk("subscribe")+bulk("news")+integer(1), "SUBSCRIBE", "news")

var pubsubCase = benchCase{name: "pubsub", title: "CPU in ms: 1,000 subscribers", crowd: 1000, run: func(t *trial) {
	crowd := t.crowd(subscribe)
	broadcast := func(row string, messages, depth int) {
		heard := strings.Join(series(0, messages, func(i int) string { return array("message", "news", value(i)) }), "")
		t.cost(row, func() {
			t.pipeline(messages, depth, func(i int) call {
				return ask(integer(len(crowd.Clients)), "PUBLISH", "news", value(i))
			})
			t.hear(crowd, func(int) string { return heard })
		})
	}
	broadcast("25 messages, singly", 25, 1)
	broadcast("640, pipeline 64", 640, 64)
}}

var blockedCase = benchCase{name: "blocked", title: "CPU in ms: 10,000 clients in BLPOP", crowd: maxCrowd, run: func(t *trial) {
	crowd := t.crowd(ping)
	n, random := len(crowd.Clients), rand.New(rand.NewPCG(1, 1))
	block := func(seconds func() float64) {
		t.tell(crowd, func(i int) string { return array("BLPOP", key(i), strconv.FormatFloat(seconds(), 'f', 3, 64)) })
	}
	awaitBlocked := func() { t.awaitInfo("blocked_clients", n) }
	serve := func() {
		t.pipeline(n, 64, func(i int) call { return ask(integer(1), "RPUSH", key(i), value(i)) })
		t.hear(crowd, func(i int) string { return array(key(i), value(i)) })
	}

	t.cost("block, equal timeouts", func() { block(func() float64 { return 1000 }); awaitBlocked() })
	t.cost("wake each by RPUSH", serve)
	t.cost("block, mixed timeouts", func() { block(func() float64 { return 1000 + 1000*random.Float64() }); awaitBlocked() })
	serve()
	t.cost("block and time out", func() {
		block(func() float64 { return 0.05 + 0.2*random.Float64() })
		t.hear(crowd, func(int) string { return nullArray })
	})
}}

var churnCase = benchCase{name: "churn", title: "CPU in ms: 3,000 short connections", run: func(t *trial) {
	visit := same(ping.then(ask(okay, "QUIT")))
	t.cost("connect, PING, QUIT", func() {
		for range t.size(3000) {
			c, err := dial(t.server.Addr)
			if !t.check(err) {
				return
			}
			if t.check(c.pipeline(1, 1, visit)) {
				if _, err := c.in.ReadByte(); !errors.Is(err, io.EOF) {
					t.failf("the connection was not closed cleanly after QUIT")
				}
			}
			c.Close()
		}
	})
}}
