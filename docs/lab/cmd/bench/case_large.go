package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

func largeCase(name, title string, crowd int, run func(*trial)) benchCase {
	return benchCase{name: name, title: title, crowd: crowd, run: run, judge: withinReachOfRedis, wide: true, grows: true}
}

var valuesCase = largeCase("values", "CPU in ms: large values", 0, func(t *trial) {
	for _, v := range []struct{ mib, times int }{{1, 100}, {100, 2}} {
		// A pattern of odd length shows up a piece that is out of place.
		size := t.size(v.mib << 20)
		data := strings.Repeat("0123456789abcdefg", size/17+1)[:size]
		set, get := ask(okay, "SET", "big", data), ask(bulk(data), "GET", "big")
		t.cost(fmt.Sprintf("%d SETs of %d MiB", v.times, v.mib), func() { t.pipeline(v.times, 1, same(set)) })
		t.cost(fmt.Sprintf("%d GETs of %d MiB", v.times, v.mib), func() { t.pipeline(v.times, 1, same(get)) })
	}
})

// series returns what each makes of the n numbers that start at from.
func series(from, n int, each func(int) string) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = each(from + i)
	}
	return items
}

var listsCase = largeCase("lists", "CPU in ms: a list of a million", 0, func(t *trial) {
	const step = 100
	steps := t.size(1_000_000 / step)
	n := steps * step
	t.cost("RPUSH, 100 at a time", func() {
		t.pipeline(steps, 16, func(i int) call {
			return ask(integer((i+1)*step), append([]string{"RPUSH", "list"}, series(i*step, step, value)...)...)
		})
	})
	all := ask(array(series(0, n, value)...), "LRANGE", "list", "0", "-1")
	t.cost("LRANGE of it all", func() { t.once(all) })
	middle := ask(array(series(n/2, 10, value)...), "LRANGE", "list", strconv.Itoa(n/2), strconv.Itoa(n/2+9))
	t.cost("10k LRANGEs mid-list", func() { t.pipeline(steps, 64, same(middle)) })
	t.cost("LPOP, 100 at a time", func() {
		t.pipeline(steps, 16, func(i int) call {
			return ask(array(series(i*step, step, value)...), "LPOP", "list", strconv.Itoa(step))
		})
	})
	t.once(ask(integer(0), "EXISTS", "list"))
})

var batchesCase = largeCase("batches", "CPU in ms: one command on 500,000 keys", 0, func(t *trial) {
	n := t.size(500_000)
	keys, values, pairs := series(0, n, key), series(0, n, value), []string{"MSET"}
	for i := range n {
		pairs = append(pairs, keys[i], values[i])
	}
	for _, c := range []struct {
		row string
		call
	}{
		{"MSET", ask(okay, pairs...)},
		{"MGET", ask(array(values...), append([]string{"MGET"}, keys...)...)},
		{"KEYS, one match", ask(array(key(0)), "KEYS", "k*:000000000000")},
		{"DEL", ask(integer(n), append([]string{"DEL"}, keys...)...)},
	} {
		t.cost(c.row, func() { t.once(c.call) })
	}
})

const worstPause, untilGone = "worst pause", "until all are gone"

var expiryCase = largeCase("expiry", "Times in ms: a million keys expire at once", 0, func(t *trial) {
	n := t.size(1_000_000)
	deadline := t.setAllToExpire(n)
	t.sleep(time.Until(deadline))
	var worst time.Duration
	t.cost("CPU", func() {
		// DBSIZE counts expired keys until they are removed, and removes none.
		for left := ""; left != integer(0) && t.err == nil; t.sleep(time.Millisecond) {
			start := time.Now()
			left = t.once(askLoosely(":", "DBSIZE"))
			worst = max(worst, time.Since(start))
		}
	})
	t.record(worstPause, millis(worst))
	t.record(untilGone, millis(time.Since(deadline)))
})

// setAllToExpire guesses how long n SETs will take, so as to put their one
// deadline just after that. If it guesses short, it starts again.
func (t *trial) setAllToExpire(n int) time.Time {
	for allowed := time.Duration(n)*1500*time.Nanosecond + 50*time.Millisecond; ; allowed *= 2 {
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
