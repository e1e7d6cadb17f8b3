package measure

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"

	"eventloop/docs/lab/internal/proc"
)

// Median returns the middle of values, or zero if there are none.
func Median[T ~int | ~int64 | ~float64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Spread returns half the range of values, as a fraction of their median.
func Spread(values []float64) float64 {
	median := Median(values)
	if median == 0 {
		return 0
	}
	return (slices.Max(values) - slices.Min(values)) / 2 / median
}

// Sleep waits for d, or until the context ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// CPU returns the CPU time that process pid uses while work runs.
func CPU(pid int, work func() error) (time.Duration, error) {
	before, err := proc.CPUTime(pid)
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	after, err := proc.CPUTime(pid)
	return after - before, err
}

// IdleCPU leaves a process alone for span, and returns the percentage of one
// core that it used.
func IdleCPU(ctx context.Context, pid int, span time.Duration) (float64, error) {
	start := time.Now()
	used, err := CPU(pid, func() error { return Sleep(ctx, span) })
	return 100 * used.Seconds() / time.Since(start).Seconds(), err
}

// Room returns how many clients the descriptor limit allows, up to want. It
// fails if that is fewer than least.
func Room(want, least int) (int, error) {
	room, err := proc.ConnectionRoom()
	if err == nil && room < least {
		err = fmt.Errorf("ulimit -n leaves room for %d clients, and this needs %d; raise it", room, least)
	}
	return min(room, want), err
}

var turningAway = regexp.MustCompile(`turning clients away: (.*)`)

// WhyFull returns the reason that a step logged for turning clients away, or
// else what its clients saw, which is full.
func WhyFull(ctx context.Context, server *proc.Server, full error) string {
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	if server.Await(ctx, turningAway.MatchString) != nil {
		return full.Error()
	}
	return turningAway.FindStringSubmatch(server.Output())[1]
}

// Machine describes this computer in one line, as far as it will say.
func Machine() string {
	model := runtime.GOARCH
	if info, err := cpu.Info(); err == nil && len(info) > 0 && info[0].ModelName != "" {
		model = info[0].ModelName
	}
	kernel, _ := host.KernelVersion() // the line reads well enough without it
	return fmt.Sprintf("%s, %d cores, %s %s, %s", model, runtime.NumCPU(), runtime.GOOS, kernel, runtime.Version())
}
