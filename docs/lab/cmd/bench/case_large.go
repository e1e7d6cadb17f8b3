package main

import (
	"fmt"
	"strconv"
	"strings"
)

// pattern repeats at an odd length, which shows up a piece that is out of place.
func pattern(size int) string { return strings.Repeat("0123456789abcdefg", size/17+1)[:size] }

var valuesCase = benchCase{name: "values", title: "CPU in ms: large values", run: func(t *trial) {
	for _, v := range []struct{ mib, times int }{{1, 100}, {100, 2}} {
		data := pattern(t.size(v.mib << 20))
		set, get := ask(okay, "SET", "big", data), ask(bulk(data), "GET", "big")
		t.cost(fmt.Sprintf("%d SETs of %d MiB", v.times, v.mib), func() { t.pipeline(v.times, 1, same(set)) })
		t.cost(fmt.Sprintf("%d GETs of %d MiB", v.times, v.mib), func() { t.pipeline(v.times, 1, same(get)) })
	}
}}

// series returns what each makes of the n numbers that start at from.
func series(from, n int, each func(int) string) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = each(from + i)
	}
	return items
}

var listsCase = benchCase{name: "lists", title: "CPU in ms: a list of a million", run: func(t *trial) {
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
}}

var batchesCase = benchCase{name: "batches", title: "CPU in ms: one command on 500,000 keys", run: func(t *trial) {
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
}}
