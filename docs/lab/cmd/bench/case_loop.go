package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/term"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/kvserver"
)

const (
	emptyTurn  = "a turn with no timers, ns"
	fullTurn   = "a turn with 100,000 timers, ns"
	ourReset   = "resetting one of 100,000 timers, ns"
	goReset    = "the same with time.Timer.Reset, ns"
	clockRead  = "reading the clock, as both do, ns"
	turnAllocs = "allocations in a turn"
	getAllocs  = "allocations in a GET"
	setAllocs  = "allocations in a SET of the same size"
)

var loopCase = benchCase{
	name: "loop", title: "Inside the loop", solo: true,
	run: func(t *trial) {
		goBenchmarks(t)
		t.check(countAllocations(t))
	},
	judge: func(r *results) []string {
		at := func(row string) float64 { return r.median(row, ours) }
		turn, reset := at(fullTurn)/at(emptyTurn), at(goReset)/at(ourReset)
		allocs := max(at(turnAllocs), at(getAllocs), at(setAllocs))
		return []string{
			verdict(turn <= 1.2, "timers slow a turn by at most 1.2x", times(turn)),
			verdict(reset >= 2, "a reset is 2x as fast as time.Timer's", times(reset)),
			verdict(allocs < 0.005, "no allocations", report.Number(allocs)),
		}
	},
}

func (b *bench) buildLoopTests(ctx context.Context, bin string) error {
	term.Progress("building package ae's benchmarks")
	b.loopTests = filepath.Join(bin, "ae.test")
	build := exec.CommandContext(ctx, "go", "test", "-C", b.root, "-c", "-o", b.loopTests, "./step07-full-loop/ae")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building package ae's benchmarks: %w\n%s", err, output)
	}
	return nil
}

func goBenchmarks(t *trial) {
	line := slices.Concat(t.wrapper, []string{
		t.loopTests, "-test.run=^$", "-test.bench=^Benchmark(Turn|Reset)$", "-test.benchmem",
		fmt.Sprintf("-test.benchtime=%dms", t.size(300)),
	})
	process, err := proc.Spawn(t.ctx, exec.Command(line[0], line[1:]...))
	if !t.check(err) {
		return
	}
	if err := process.Wait(); err != nil {
		t.failf("%w\n%s", err, process.Output())
		return
	}
	for _, want := range []struct{ row, benchmark, unit string }{
		{emptyTurn, "Turn/timers=0", "ns"},
		{fullTurn, "Turn/timers=100000", "ns"},
		{ourReset, "Reset/ae", "ns"},
		{goReset, "Reset/time.Timer", "ns"},
		{clockRead, "Reset/clock", "ns"},
		{turnAllocs, "Turn/timers=100000", "allocs"},
	} {
		pattern := regexp.MustCompile(`(?m)^Benchmark` + want.benchmark + `\b.*\s([\d.]+) ` + want.unit + `/op`)
		found := pattern.FindStringSubmatch(process.Output())
		if found == nil {
			t.failf("package ae has no Benchmark%s", want.benchmark)
			return
		}
		number, err := strconv.ParseFloat(found[1], 64)
		t.check(err)
		t.record(want.row, number)
	}
}

// countAllocations runs the server inside this process, since only there can
// its allocations be counted.
func countAllocations(t *trial) (err error) {
	ln, err := sock.Listen("127.0.0.1:0")
	if err != nil {
		return err
	}
	defer ln.Close()
	loop, err := ae.New("")
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(t.ctx)
	served := make(chan error)
	go func() { served <- kvserver.Serve(ctx, ln, loop, kvserver.Config{}) }()
	defer func() {
		stop()
		err = errors.Join(err, <-served, loop.Close())
	}()

	conn, err := net.DialTimeout("tcp", ln.Addr.String(), patience)
	if err != nil {
		return err
	}
	defer conn.Close()
	t.check(conn.SetDeadline(time.Now().Add(patience)))
	set := allocations(t, conn, setKey(0))
	t.record(getAllocs, allocations(t, conn, getKey(0)))
	t.record(setAllocs, set)
	return nil
}

// allocations makes none of its own while it counts.
func allocations(t *trial, conn net.Conn, c call) float64 {
	const depth, batches = 64, 200
	requests, want := []byte(strings.Repeat(c.request, depth)), strings.Repeat(c.want, depth)
	got := make([]byte, len(want))
	var before, after runtime.MemStats
	for i := -1; i < batches && t.err == nil; i++ { // the first batch warms up
		if i == 0 {
			runtime.ReadMemStats(&before)
		}
		if _, err := conn.Write(requests); t.check(err) {
			_, err = io.ReadFull(conn, got)
			t.check(err)
		}
		if string(got) != want {
			t.failf("sent %q and got %.40q", c.request, got)
		}
	}
	runtime.ReadMemStats(&after)
	return float64(after.Mallocs-before.Mallocs) / (depth * batches)
}
