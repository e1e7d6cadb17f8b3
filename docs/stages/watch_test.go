//go:build exercise

package stages

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

const crowdSize = 4000

// another starts one more copy of the server.
func another(t *testing.T, args ...string) *steptest.Process {
	t.Helper()
	p, err := steptest.Launch(t, 0, args...)
	check.NoError(t, "another copy of the server starts", err)
	p.Patience = check.Patience
	p.GuardMemory()
	return p
}

// bestOfThree is for what a busy machine can spoil: it needs only one success.
func bestOfThree(try func() error) (err error) {
	for range 3 {
		if err = try(); err == nil {
			break
		}
	}
	return err
}

// paused stops the server while do runs, so that its next wait reports all that do did.
// On the model kernel, the news arrives afterwards and in no fixed order.
func paused(s check.Server, do func()) {
	const moment = 30 * time.Millisecond // for signals and packets to arrive
	time.Sleep(moment)
	s.Signal(child.Freeze)
	defer s.Signal(child.Thaw)
	time.Sleep(moment)
	do()
	time.Sleep(moment)
}

// neverWakes is stricter than Sleeps: it allows no tick, even once a second.
func neverWakes(t *testing.T, s check.Server, when, cause string) {
	t.Helper()
	const span = 1100 * time.Millisecond
	s.Sleeps(when, cause)
	must(t, "the server does not wake "+when, bestOfThree(func() error {
		for _, th := range threadsDuring(s, func() { time.Sleep(span) }) {
			if th.sleeps > 0 && !th.helper {
				return fmt.Errorf("in %v, its count of wake-ups rose by %d", span, th.sleeps)
			}
		}
		return nil
	}), cause)
}

func gatherCrowd(t *testing.T, s check.Server) {
	t.Helper()
	if child.DescriptorLimit() < crowdSize+50 {
		check.NoError(t, "", echocheck.NeedsDescriptors)
	}
	s.Served()
	s.Sleeps("before the crowd comes", "the wait has a timeout of 0 when nothing is owed") // a busy poll would take minutes
	if served := s.Crowd(crowdSize); served < crowdSize {
		fail(t, "4,000 clients are served at once", "the server still uses select, or still turns away descriptors above 1023",
			"it served %d, and closed the next", served)
	}
}

// echoCost returns the server's CPU time for one echo, over a batch of them.
func echoCost(t *testing.T, p *steptest.Process, c *echocheck.Client) time.Duration {
	t.Helper()
	const batch = 100
	before := p.Usage().CPU
	for range batch {
		check.NoError(t, "a line comes back", c.RoundTrip("hello\n"))
	}
	return (p.Usage().CPU - before) / batch
}

// costsTheSame compares the server, beside a crowd, with a copy that has one
// client. They take turns, and the batch a quarter of the way up counts: on a
// busy machine the cheapest is luck, and the dearest are the machine's.
func costsTheSame(t *testing.T, s check.Server, cause string, args ...string) {
	t.Helper()
	const fewestRounds, mostRounds = 8, 40
	check.NoError(t, "", child.Watchable())
	gatherCrowd(t, s)
	twin := another(t, args...)
	one, many := twin.Served(), s.Served()
	var alone, beside []time.Duration
	quartile := func(costs []time.Duration) time.Duration { return slices.Sorted(slices.Values(costs))[len(costs)/4] }
	for len(alone) < mostRounds {
		alone, beside = append(alone, echoCost(t, twin, one)), append(beside, echoCost(t, s.Process, many))
		if len(alone) >= fewestRounds && quartile(beside) < quartile(alone)*5/4 { // so close that more rounds would add nothing
			return
		}
	}
	if quartile(beside) >= 2*quartile(alone) {
		fail(t, "an echo costs less than twice as much CPU time beside 4,000 silent clients", cause,
			"it cost %v alone, and %v beside them", quartile(alone), quartile(beside))
	}
}

// takesAsLong is a coarser costsTheSame, for where CPU time cannot be read. One
// quick batch beside the crowd is enough, so a busy machine cannot fail a right answer.
func takesAsLong(t *testing.T, s check.Server, cause string) {
	t.Helper()
	const batch, fewestRounds, mostRounds = 10, 8, 100
	var tick time.Duration
	if runtime.GOOS == "js" {
		tick = time.Millisecond // of a browser's clock
	}
	gatherCrowd(t, s)
	timed := func(c *echocheck.Client) time.Duration {
		start := time.Now()
		for range batch {
			check.NoError(t, "a line comes back", c.RoundTrip("hello\n"))
		}
		return time.Since(start)
	}
	one, many := another(t).Served(), s.Served()
	var alone, beside []time.Duration
	for round := range mostRounds {
		alone, beside = append(alone, timed(one)), append(beside, timed(many))
		if slices.Sort(alone); round >= fewestRounds && slices.Min(beside) <= 3*(alone[round/2]+tick) {
			return
		}
	}
	fail(t, "an echo takes less than three times as long beside 4,000 silent clients", cause,
		"it usually took %v alone, and never less than %v beside them", alone[mostRounds/2]/batch, slices.Min(beside)/batch)
}

// exits waits for the server to end with status 0.
func exits(t *testing.T, p *steptest.Process, patience time.Duration, cause string) {
	t.Helper()
	const expected = "the server exits with status 0"
	if !echocheck.Soon(patience, p.Exited) {
		fail(t, expected, cause, "it was still running after %v", patience)
	}
	if status := p.Wait(); status < 0 || status > 128 { // a shell adds 128 to the signal
		fail(t, expected, "nothing catches that signal, or nothing did yet when \"listening on\" was printed", "the signal killed it")
	} else if status > 0 {
		fail(t, expected, "it panicked, or took a closed descriptor for a fatal error", "its status was %d", status)
	}
}

func needRealKernel(t *testing.T) {
	t.Helper()
	if child.OnModel() {
		steptest.Must(t, child.Watchable())
	}
}
