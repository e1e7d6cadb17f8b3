package main

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"syscall"
	"time"

	"eventloop/docs/lab/internal/measure"
)

// heavyCases try to make a server swell, or hold up its other clients. Each
// sets its scene, and gives [trial.watch] the part that is measured.
var heavyCases = []benchCase{
	{name: "unread", title: "100 clients GET one 10 MiB value and do not read", crowd: 100, run: func(t *trial) {
		t.setBig(10)
		crowd := t.crowd(ping)
		t.watch(func() {
			t.tell(crowd, func(int) string { return array("GET", "big") })
			t.hear(crowd, func(int) string { return "$" })
		})
	}},
	{name: "mget", title: "One MGET names a 1 MiB value 1,020 times", run: func(t *trial) {
		t.setBig(1)
		n, each := t.size(1020), bulk(mebibyte)
		t.watch(func() {
			t.send(array(append([]string{"MGET"}, slices.Repeat([]string{"big"}, n)...)...), 1)
			t.receive("*"+strconv.Itoa(n)+"\r\n", 1)
			t.receive(each, n)
		})
	}},
	{name: "bigset", title: "One SET of 512 MiB", run: func(t *trial) {
		t.watch(func() { t.setBig(t.size(512)) })
	}},
	{name: "multi", title: "A transaction passes the 1 GiB limit", run: func(t *trial) {
		t.once(ask(okay, "MULTI"))
		t.watch(func() {
			n := t.size(1100)
			err := t.client.pipeline(n, 1, same(queueMebibyte))
			switch closed := errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE); {
			case n > 1024 && err == nil:
				t.failf("it queued %d MiB, and did not close the client", n)
			case n < 1000 || !closed:
				t.check(err)
			}
		})
	}},
	{name: "stuck", title: "31 MiB is published to 30 subscribers that do not read", crowd: 30, run: func(t *trial) {
		publish := ask(integer(len(t.crowd(subscribe).Clients)), "PUBLISH", "news", mebibyte)
		t.watch(func() { t.pipeline(min(t.size(31), 31), 1, same(publish)) }) // at 32 they are dropped
	}},
	{name: "biglist", title: "A list grows to 17 million 8-byte items, 500 to a push", run: func(t *trial) {
		const step = 500
		push := array(append([]string{"RPUSH", "list"}, slices.Repeat([]string{"an item."}, step)...)...)
		t.watch(func() {
			t.pipeline(t.size(17_000_000/step), 1, func(i int) call { return call{push, integer((i + 1) * step), 1, false} })
		})
	}},
	{name: "fill", title: "Four million small keys are set", run: func(t *trial) {
		n := t.size(4_000_000)
		t.watch(func() { t.fill(n, setKey) })
		t.once(ask(integer(n), "DBSIZE"))
		t.settle()
	}},
	{name: "tinylists", title: "A million lists of two short items are made", run: func(t *trial) {
		t.watch(func() {
			t.fill(t.size(1_000_000), func(i int) call { return ask(integer(2), "RPUSH", key(i), "abc", "def") })
		})
	}},
	{name: "midlists", title: "200,000 lists of forty 8-byte items are made", run: func(t *trial) {
		items := slices.Repeat([]string{"an item."}, 40)
		t.watch(func() {
			t.fill(t.size(200_000), func(i int) call { return ask(integer(len(items)), append([]string{"RPUSH", key(i)}, items...)...) })
		})
	}},
	{name: "overwrite", title: "A 20 KB value is overwritten 50,000 times", run: func(t *trial) {
		set := ask(okay, "SET", "page", pattern(20_000))
		t.watch(func() { t.pipeline(t.size(50_000), 16, same(set)) })
	}},
	{name: "delete", title: "600,000 values of 950 bytes are deleted one by one", run: func(t *trial) {
		n, value := t.size(600_000), pattern(950)
		t.fill(n, func(i int) call { return ask(okay, "SET", key(i), value) })
		t.watch(func() { t.fill(n, func(i int) call { return ask(integer(1), "DEL", key(i)) }) })
	}},
	{name: "flush", title: "FLUSHALL removes a million keys", run: func(t *trial) {
		t.fill(t.size(1_000_000), setKey)
		t.watch(func() { t.once(ask(okay, "FLUSHALL")) })
		t.settle()
	}},
	{name: "expiry", title: "A million keys expire at once", run: func(t *trial) {
		t.sleep(time.Until(t.setAllToExpire(t.size(1_000_000))))
		t.watch(func() {
			// DBSIZE counts expired keys until they are removed, and removes none.
			for t.once(askLoosely(":", "DBSIZE")) != integer(0) && t.err == nil {
				t.sleep(10 * time.Millisecond)
			}
		})
		t.settle()
	}},
	{name: "leave", title: "300 clients disconnect, each with 1 MiB in a transaction", crowd: 300, run: func(t *trial) {
		crowd := t.crowd(ask(okay, "MULTI").then(queueMebibyte))
		t.watch(func() {
			crowd.Close()
			t.awaitInfo("connected_clients", 2) // this one, and the one that watches
		})
		t.settle()
	}},
	{name: "rest", title: "No clients at all", run: func(t *trial) {
		t.client.Close()
		t.sleep(t.span(time.Second))
		// Long enough to catch a server that ticks only every few seconds.
		before, start := t.status("task/*/status", "voluntary_ctxt_switches"), time.Now()
		percent, err := measure.IdleCPU(t.ctx, t.server.PID, t.span(8*time.Second))
		t.check(err)
		t.record("wake-ups a second", (t.status("task/*/status", "voluntary_ctxt_switches")-before)/time.Since(start).Seconds())
		t.record("CPU, % of a core", percent)
	}},
}

var (
	mebibyte      = pattern(1 << 20)
	queueMebibyte = ask("+QUEUED\r\n", "SET", "big", mebibyte)
)

// setBig never holds the whole value, so that this process has little to collect.
func (t *trial) setBig(mib int) {
	t.send("*3\r\n"+bulk("SET")+bulk("big")+"$"+strconv.Itoa(mib<<20)+"\r\n", 1)
	t.send(mebibyte, mib)
	t.send("\r\n", 1)
	t.receive(okay, 1)
}

// setAllToExpire guesses how long n SETs will take, so as to put their one
// deadline just after that. If it guesses short, it starts again.
func (t *trial) setAllToExpire(n int) time.Time {
	for allowed := time.Duration(n)*2500*time.Nanosecond + 50*time.Millisecond; ; allowed *= 2 {
		deadline := time.Now().Add(allowed)
		at := strconv.FormatInt(deadline.UnixMilli(), 10)
		t.fill(n, func(i int) call { return ask(okay, "SET", key(i), value(i), "PXAT", at) })
		all := t.once(askLoosely(":", "DBSIZE")) == integer(n)
		if time.Until(deadline) > 2*time.Millisecond || t.err != nil {
			if !all {
				t.failf("some of %d keys were gone before their deadline", n)
			}
			return deadline
		}
		t.once(ask(okay, "FLUSHALL"))
	}
}
