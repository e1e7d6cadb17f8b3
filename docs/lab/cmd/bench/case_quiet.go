package main

import (
	"time"

	"eventloop/docs/lab/internal/measure"
)

const perClient, perKey, lateness = "bytes per client", "bytes per key", "ms late"

var idleCase = benchCase{
	name: "idle", title: "Growth in resident memory: 10,000 idle clients, after a PING each",
	basic: true, crowd: maxCrowd,
	run: func(t *trial) {
		before := t.resident()
		crowd := t.crowd(ping)
		t.record(perClient, (t.resident()-before)/float64(len(crowd.Clients)))
	},
}

var keysCase = benchCase{
	name: "keys", title: "Growth in resident memory: a million 16-byte keys with 10-byte values",
	run: func(t *trial) {
		n, before := t.size(1_000_000), t.resident()
		t.fill(n, setKey)
		t.record(perKey, (t.resident()-before)/float64(n))
		t.once(ask(integer(n), "DBSIZE"))
		t.fill(n/100, func(i int) call { return getKey(100 * i) })
	},
}

var blpopCase = benchCase{
	name: "blpop", title: "How late a 20 ms BLPOP timeout is, on an otherwise idle server",
	run: blpop,
}

// blpop starts each wait at a different point in Redis's 100 ms tick. Back to
// back, all would start just after one, which is its worst case.
func blpop(t *trial) {
	const timeout, tick = 20 * time.Millisecond, 100 * time.Millisecond
	var late []time.Duration
	wait := ask(nullArray, "BLPOP", "nothing", "0.02")
	t.once(wait) // this ends on a tick
	tries := t.size(7)
	for i := range tries {
		t.sleep(tick * time.Duration(2*i+1) / time.Duration(2*tries))
		start := time.Now()
		t.once(wait)
		took := time.Since(start)
		if took < timeout-time.Millisecond { // Redis counts in whole milliseconds
			t.failf("a BLPOP of %v timed out after %v", timeout, took)
		}
		late = append(late, took-timeout)
	}
	t.record(lateness, millis(measure.Median(late)))
}
