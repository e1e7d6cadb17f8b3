package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
)

const peakMemory, worstPause = "peak MiB", "worst pause, ms"

// cpu returns the CPU time that the server uses while work runs.
func (t *trial) cpu(work func()) time.Duration {
	used, err := measure.CPU(t.server.PID, func() error {
		work()
		// The kernel brings the count up to date when the server next sleeps.
		t.sleep(time.Millisecond)
		return nil
	})
	t.check(err)
	return used
}

// cost records the CPU time of work, in milliseconds.
func (t *trial) cost(row string, work func()) { t.record(row, millis(t.cpu(work))) }

func millis(d time.Duration) float64 { return float64(d) / 1e6 }

// watch records what work costs the server, and what it costs another client.
func (t *trial) watch(work func()) {
	other, err := dial(t.server.Addr)
	if !t.check(err) {
		return
	}
	defer other.Close()
	t.check(other.pipeline(1, 1, same(ping)))
	ctx, stop := context.WithCancel(t.ctx)
	var worst time.Duration
	done := make(chan error)
	go func() {
		var err error
		worst, err = slowestPing(ctx, other)
		done <- err
	}()
	t.cost("CPU, ms", work)
	stop()
	t.check(<-done)
	t.record(peakMemory, t.status("status", "VmHWM")/1024)
	t.record(worstPause, millis(worst))
}

// slowestPing sends a PING a millisecond after each reply, until ctx ends.
func slowestPing(ctx context.Context, c *client) (worst time.Duration, err error) {
	for more := true; more; more = err == nil && ctx.Err() == nil {
		start := time.Now()
		err = c.pipeline(1, 1, same(ping))
		worst = max(worst, time.Since(start))
		time.Sleep(time.Millisecond)
	}
	return worst, err
}

// settle records how much memory the server keeps when it is left alone.
func (t *trial) settle() {
	wait := t.span(15 * time.Second)
	t.sleep(wait)
	t.record(fmt.Sprintf("MiB %.3g s later", wait.Seconds()), t.resident()/(1<<20))
}

// resident lets a server's housekeeping run first.
func (t *trial) resident() float64 {
	t.sleep(120 * time.Millisecond)
	bytes, err := proc.RSS(t.server.PID)
	t.check(err)
	return float64(bytes)
}

// status adds up one field of the server's files in /proc that match a pattern.
func (t *trial) status(files, field string) (sum float64) {
	paths, err := filepath.Glob(fmt.Sprintf("/proc/%d/%s", t.server.PID, files))
	t.check(err)
	for _, path := range paths {
		text, _ := os.ReadFile(path) // a thread may just have ended
		if m := regexp.MustCompile(`(?m)^` + field + `:\s*(\d+)`).FindSubmatch(text); m != nil {
			n, _ := strconv.ParseFloat(string(m[1]), 64) // the pattern admits only digits
			sum += n
		}
	}
	if sum == 0 {
		t.failf("/proc gives no %s for the server", field)
	}
	return sum
}
