//go:build exercise

package stages

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

const idle = 300 * time.Millisecond

// notEarly fails if less than wait has passed since start. It allows for a coarse clock.
func notEarly(t *testing.T, what string, start time.Time, wait time.Duration, cause string) {
	t.Helper()
	if took := time.Since(start); took < wait*9/10 {
		fail(t, fmt.Sprintf("%s after %v, and no sooner", what, wait), cause, "that happened after %v", took.Round(time.Millisecond))
	}
}

// closedOnTime waits for the end of a client that has been silent since start.
func closedOnTime(t *testing.T, c *echocheck.Client, start time.Time, late, early string) {
	t.Helper()
	must(t, fmt.Sprintf("a client that is silent for %v is closed", idle), c.ExpectEOF(), late)
	notEarly(t, "a silent client is closed", start, idle, early)
}

func TestStage10Idle(t *testing.T) {
	check.Reading = "docs/06-time-events.md#the-idea-sleep-until-the-next-deadline"
	short, long := []string{"-idle", "300ms"}, []string{"-idle", "600000ms"}
	check.Serving(t, "a client that never speaks is closed, and not early", func(t *testing.T, s check.Server) {
		start := time.Now()
		closedOnTime(t, s.Dial(), start, "no timer is set on accept, or the wait's timeout does not come from the first timer",
			"a timer fires before it is due, or the duration is in the wrong unit")
	}, short...)
	check.Serving(t, "a client that speaks outlives one that is silent", func(t *testing.T, s check.Server) {
		spoke := time.Now()
		talker, silent := s.Dial(), s.Dial()
		for start := spoke; time.Since(start) < 2*idle; time.Sleep(idle / 10) {
			now := time.Now()
			if talker.RoundTrip("hello\n") != nil { // which is right, if the machine kept it from speaking
				notEarly(t, "a client is closed only once it is silent,", spoke, idle, "a read does not move the client's deadline")
				break
			}
			spoke = now
		}
		defer chatter(talker)()
		must(t, "the silent client is closed while the other speaks", silent.ExpectEOF(),
			"a timer that is moved keeps its old place in the list, or all clients share one deadline")
	}, short...)
	check.Serving(t, "a client's timer leaves with it", func(t *testing.T, s check.Server) {
		const cause = "the timer of a client that has left is still in the list, and closes the next owner of its number"
		first := s.Dial()
		time.Sleep(idle / 2)
		first.Close()
		time.Sleep(idle / 10) // for its number to become free
		start := time.Now()
		closedOnTime(t, s.Dial(), start, cause, cause)
	}, short...)
	check.Serving(t, "it sleeps until the deadline", func(t *testing.T, s check.Server) {
		s.Served()
		neverWakes(t, s, "while the only deadline is minutes away", "the timeout is fixed, and does not come from the first timer")
	}, long...)
	check.Serving(t, "4,000 timers do not make an echo cost more", func(t *testing.T, s check.Server) {
		check.Reading = "docs/06-time-events.md#ours"
		costsTheSame(t, s, "each turn walks over all the timers, or a timer's new place is searched for from the front", long...)
	}, long...)
}

// chatter keeps c speaking until stop is called, and closes it then, or when the server does.
func chatter(c *echocheck.Client) (stop func()) {
	go func() {
		defer c.Close()
		for c.RoundTrip("hello\n") == nil {
			time.Sleep(time.Millisecond)
		}
	}()
	return func() { c.Close() }
}

func statusLines(s check.Server) int { return strings.Count(s.Output(), "clients: ") }

// prints waits for n more lines that start with text.
func prints(t *testing.T, s check.Server, n int, text, cause string) {
	t.Helper()
	for range n {
		before := strings.Count(s.Output(), text)
		if !echocheck.Soon(check.Patience, func() bool { return strings.Count(s.Output(), text) > before }) {
			if !regexp.MustCompile(`clients: \d`).MatchString(s.Output()) {
				cause = "the line is spelled differently, standard output is not flushed, or the timer never fires"
			}
			fail(t, fmt.Sprintf("the line %q, again and again", text), cause, "after %d of them, none came for %v", before, check.Patience)
		}
	}
}

func TestStage11Status(t *testing.T) {
	check.Reading = "docs/06-time-events.md#firing"
	const period = 50 * time.Millisecond
	often := []string{"-status", "50ms"}
	check.Serving(t, "the line repeats, with the number of clients", func(t *testing.T, s check.Server) {
		prints(t, s, 3, "clients: 0\n", "the timer is not put back in the list, or prints only when the number changes")
		s.Served()
		prints(t, s, 1, "clients: 1\n", "the number is worked out once, and not each time that the timer fires")
	}, often...)
	check.Serving(t, "admin connections are not counted", func(t *testing.T, s check.Server) {
		const cause = "the line counts the connections of both ports"
		counts(t, operator(t, s), 0, cause)
		prints(t, s, 2, "clients: 0\n", cause)
	}, append(often, withAdmin...)...)
	check.Serving(t, "the first line waits for one period", func(t *testing.T, s check.Server) {
		s.Served()
		s.Served()
		if statusLines(s) > 0 {
			fail(t, "no line before ten minutes have passed", "the first deadline is now, or every turn prints", "it printed one at once")
		}
	}, "-status", "600000ms")
	start := time.Now()
	check.Serving(t, "a busy client does not change the pace", func(t *testing.T, s check.Server) {
		defer chatter(s.Served())()
		prints(t, s, 5, "clients: 1\n", "each wait gets the whole period as its timeout, so a busy server never reaches it")
		if n := statusLines(s); n > int(time.Since(start)/period)+1 {
			fail(t, "one line in each 50ms", "the timer fires in turns in which it is not due", "%d came in %v", n, time.Since(start))
		}
	}, often...)
	check.Serving(t, "a distant deadline does not delay the line", func(t *testing.T, s check.Server) {
		s.Served()
		prints(t, s, 3, "clients: 1\n", "the list is not kept in order of deadline")
	}, append(often, "-idle", "600000ms")...)
	check.Serving(t, "the line does not keep a silent client open", func(t *testing.T, s check.Server) {
		const cause = "a wait that times out is taken to mean that one certain timer is due"
		start := time.Now()
		closedOnTime(t, s.Dial(), start, cause, cause)
	}, append(often, "-idle", "300ms")...)
}

func TestStage12Deadlines(t *testing.T) {
	check.Reading = "docs/06-time-events.md#the-last-millisecond"
	const roundedDown = "the timeout is rounded down to 0, so the wait returns before the timer is due"
	check.Serving(t, "it does not spin through the last millisecond", func(t *testing.T, s check.Server) {
		if runtime.GOOS == "js" { // a browser has no CPU time to give, but there the model counts each wait
			before, lines := s.Usage().WakeUps, statusLines(s)
			prints(t, s, 50, "clients: 0\n", "an overdue timer gives a negative timeout, which means for ever")
			if waits, lines := s.Usage().WakeUps-before, statusLines(s)-lines; waits > 4*lines {
				fail(t, "with -status 1ms, the server sleeps between the lines", roundedDown, "it waited %d times for %d lines", waits, lines)
			}
			return
		}
		// CPU time for each sleep, unlike its share of the clock, tells a spin on a busy machine too.
		must(t, "with -status 1ms, the server sleeps between the lines", bestOfThree(func() error {
			busiest := slices.MaxFunc(threadsDuring(s, func() {
				prints(t, s, 50, "clients: 0\n", "an overdue timer gives a negative timeout, which means for ever")
			}), func(a, b thread) int { return cmp.Compare(a.cpu, b.cpu) })
			if busiest.cpu == 0 {
				t.Skip("skipped: this kernel does not give a thread's CPU time")
			} else if busiest.cpu > time.Duration(busiest.sleeps+1)*time.Millisecond {
				return fmt.Errorf("it used %v of CPU time, and slept %d times", busiest.cpu.Round(time.Millisecond), busiest.sleeps)
			}
			return nil
		}), roundedDown)
	}, "-status", "1ms")
	check.Reading = "docs/06-time-events.md#firing"
	check.Serving(t, "missed periods are not made up", func(t *testing.T, s check.Server) {
		const period, missed = 20 * time.Millisecond, 25
		prints(t, s, 1, "clients: 0\n", "")
		must(t, "after a pause of 25 periods, one line, and then one in each period", bestOfThree(func() error {
			var before int
			var start time.Time
			paused(s, func() {
				time.Sleep(missed * period)
				before, start = statusLines(s), time.Now()
			})
			prints(t, s, 2, "clients: 0\n", "an overdue timer gives a negative timeout, which means for ever")
			if n := statusLines(s) - before; n > int(time.Since(start)/period)+3 {
				return fmt.Errorf("%d lines came within %v", n, time.Since(start).Round(time.Millisecond))
			}
			return nil
		}), "the next deadline is the last one plus one period, even when that is in the past")
	}, "-status", "20ms")
	check.Serving(t, "a timer that falls due while others run still fires", func(t *testing.T, s check.Server) {
		_, _ = s.Gather(500, echocheck.Hello)  // fewer will do, if the first have been closed meanwhile
		paused(s, func() { time.Sleep(idle) }) // so that closing them all makes one long pass
		prints(t, s, 5, "clients: 0\n", "an overdue timer gives a negative timeout, which means for ever")
	}, "-status", "1ms", "-idle", "300ms")
	check.Serving(t, "signals do not delay a timer", func(t *testing.T, s check.Server) {
		s.Pester()
		prints(t, s, 3, "clients: 0\n", "after EINTR the wait is made again with the same timeout")
	}, "-status", "100ms")
}

func TestStage13FullTable(t *testing.T) {
	check.Reading = "docs/01-blocking-io.md#optional-what-else-is-in-sock"
	check.Mode{}.Run(t, "running out of descriptors is survived")
	// This one also runs where the limit of a running program cannot be changed.
	check.Serving(t, "a limit that is low from the start is survived too", func(t *testing.T, _ check.Server) {
		const limit = 64
		if runtime.GOOS == "js" {
			needRealKernel(t)
		}
		p := steptest.StartLimited(t, limit)
		p.Patience = check.Patience
		first := p.Served()
		var excess echocheck.Crowd
		for range limit {
			// The model's table has 8 places fewer. Fill it, but leave its bridge some real ones.
			if child.OnModel() && len(excess) == limit-12 {
				break
			}
			excess = append(excess, p.Dial())
		}
		p.Target().Process.Settle()
		if used, _ := p.Target().Process.Usage(); child.OnModel() && used.Descriptors >= limit {
			t.Skip("skipped: the model's bridge has run out of descriptors too")
		}
		must(t, "the server sleeps while accept fails", echocheck.AwaitSleep(p.Target().Process, check.Patience),
			"the listener is still watched, and stays readable")
		ask(t, first, "hello\n", "hello\n", "an error from accept ends the server, or Go found no descriptor for its first timer")
		must(t, "20 echoes take less than a second while accept fails", bestOfThree(func() error {
			start := time.Now()
			for range 20 {
				ask(t, first, "hello\n", "hello\n", "")
			}
			if took := time.Since(start); took > time.Second {
				return fmt.Errorf("they took %v", took.Round(time.Millisecond))
			}
			return nil
		}), "the listener's callback calls time.Sleep, which makes every client wait; use a timer")
		excess.Close()
		must(t, "a new client is served once others have left", echocheck.AwaitRoom(p.Target().Dial, echocheck.Hello, check.Patience),
			"the listener is never watched again")
	})
}
