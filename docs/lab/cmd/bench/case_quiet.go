package main

import (
	"time"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/report"
)

const perClient, perKey, lateness = "bytes per client", "bytes per key", "ms late"

var idleCase = benchCase{
	name: "idle", title: "Growth in resident memory: 10,000 idle clients, after a PING each",
	basic: true, crowd: maxCrowd,
	run: func(t *trial) {
		before := t.resident()
		crowd := t.crowd(ping)
		defer crowd.Close()
		t.record(perClient, (t.resident()-before)/float64(len(crowd.Clients)))
	},
	judge: func(r *results) []string {
		got := r.median(perClient, ours)
		return []string{verdict(got <= 450, "450 bytes or less", report.Number(got))}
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
	judge: func(r *results) []string { return r.against("Redis", 2, perKey, redis) },
}

// resident lets a server's housekeeping run first.
func (t *trial) resident() float64 {
	t.sleep(120 * time.Millisecond)
	bytes, err := proc.RSS(t.server.PID)
	t.check(err)
	return float64(bytes)
}

var blpopCase = benchCase{
	name: "blpop", title: "How late a 20 ms BLPOP timeout is, on an otherwise idle server",
	run: blpop,
	judge: func(r *results) []string {
		got := r.median(lateness, ours)
		return []string{verdict(got < 1.5, "under 1.5 ms", report.Number(got))}
	},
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
