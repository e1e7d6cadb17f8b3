package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"net"
	"os/exec"
	"slices"
	"strconv"

	"eventloop/docs/lab/internal/proc"
)

const (
	loadProgram = "redis-benchmark"
	loadClients = 50
	meanCPU     = "mean CPU, ns"
)

func loadCase(depth int) benchCase {
	return benchCase{
		name:  fmt.Sprint("p", depth),
		title: fmt.Sprintf("CPU per request in ns: %d clients, pipeline %d", loadClients, depth),
		run:   func(t *trial) { load(t, depth) },
		basic: true, loaded: true,
	}
}

func load(t *trial, depth int) {
	// About a fifth of a second's worth.
	requests := depth * t.size(map[int]int{64: 5000, 16: 10_000, 1: 15_000}[depth])
	var cpus, rates, p99s []float64
	for _, keys := range []int{1000, 100_000} {
		t.fill(keys, func(i int) call { return ask(okay, "SET", key(i), "old") })
		for _, command := range [][]string{{"SET", "key:__rand_int__", "new"}, {"GET", "key:__rand_int__"}} {
			var rate, p99 float64
			cpu := t.cpu(func() { rate, p99 = t.redisBenchmark(requests, depth, keys, command) })
			each := float64(cpu) / float64(requests)
			t.record(fmt.Sprintf("%s, %dk keys", command[0], keys/1000), each)
			cpus, rates, p99s = append(cpus, each), append(rates, rate), append(p99s, p99)
		}
		t.checkOverwritten(keys, requests)
	}
	t.record(meanCPU, geometricMean(cpus))
	t.record("1,000 req/s", geometricMean(rates)/1000)
	t.record("p99, ms", geometricMean(p99s))
}

// checkOverwritten makes up for redis-benchmark, which stops at an error reply
// but does not look at any other. The SETs must have hit about as many keys as
// chance predicts, and made no new ones.
func (t *trial) checkOverwritten(keys, sets int) {
	t.once(ask(integer(keys), "DBSIZE"))
	const looked = 1000
	changed := 0
	for i := 0; i < looked && t.err == nil; i++ {
		switch got := t.once(askLoosely("", "GET", key(i*keys/looked))); got {
		case bulk("new"):
			changed++
		case bulk("old"):
		default:
			t.failf("GET gave %q, which was never stored", got)
		}
	}
	expected := looked * (1 - math.Exp(-float64(sets)/float64(keys)))
	if math.Abs(float64(changed)-expected) > looked/10 {
		t.failf("%d of %d keys hold the new value, and about %.0f should", changed, looked, expected)
	}
}

// redisBenchmark returns requests per second, and the 99th percentile in ms.
func (t *trial) redisBenchmark(requests, depth, keys int, command []string) (rate, p99 float64) {
	host, port, err := net.SplitHostPort(t.server.Addr)
	if !t.check(err) {
		return 0, 0
	}
	var table bytes.Buffer
	cmd := exec.Command(loadProgram, append([]string{
		"-h", host, "-p", port, "--csv", "-c", strconv.Itoa(loadClients),
		"-n", strconv.Itoa(requests), "-P", strconv.Itoa(depth), "-r", strconv.Itoa(keys),
	}, command...)...)
	cmd.Stdout = &table
	process, err := proc.Spawn(t.ctx, cmd)
	if !t.check(err) {
		return 0, 0
	}
	if err := process.Wait(); err != nil {
		t.failf("%s: %w\n%s", loadProgram, err, process.Output())
		return 0, 0
	}
	rows, err := csv.NewReader(&table).ReadAll()
	field := func(name string) float64 {
		if err != nil || len(rows) != 2 || !slices.Contains(rows[0], name) {
			t.failf("%s gave no %s; it must be version 6.2 or later", loadProgram, name)
			return 0
		}
		number, err := strconv.ParseFloat(rows[1][slices.Index(rows[0], name)], 64)
		t.check(err)
		return number
	}
	return field("rps"), field("p99_latency_ms")
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
