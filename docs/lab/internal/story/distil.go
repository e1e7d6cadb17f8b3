package story

import (
	"slices"
	"time"

	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/strace"
)

// Distil keeps the calls that serve the scene. It drops those of the language's
// runtime, joins the halves of interrupted waits, and folds repetition.
func Distil(take scene.Take) []Event {
	d := newDistiller(take)
	type placed struct {
		Event
		at time.Time
	}
	var kept []placed
	calls := rejoin(take.Calls)
	slices.SortStableFunc(calls, func(a, b strace.Call) int { return named(a).Compare(named(b)) })
	for _, c := range calls {
		e, ok := d.event(c)
		if !ok {
			continue
		}
		// A sleep takes its place when it ends, after whatever woke it. One that
		// never ends stands just before the last act.
		at := c.Start
		if c.Unfinished {
			at = take.Marks[len(take.Marks)-1]
		} else if e.waits() || d.act(c.End) > d.act(c.Start) && e.Errno != "EAGAIN" {
			at = c.End
		}
		e.Act = d.act(at)
		e.Slept = e.Act > d.act(c.Start)
		if !isChatter(e) {
			kept = append(kept, placed{e, at})
		}
	}
	slices.SortStableFunc(kept, func(a, b placed) int { return a.at.Compare(b.at) })
	var events []Event
	for _, p := range kept {
		events = append(events, p.Event)
	}
	return foldLongActs(foldIdlers(foldSpin(foldEnding(events))))
}

// named returns when a call's descriptors have their names. An epoll_wait may
// report a client that another thread accepted while it slept.
func named(c strace.Call) time.Time {
	if kinds[c.Name] == EpollWait && !c.Unfinished {
		return c.End
	}
	return c.Start
}

// isChatter picks out greetings, farewells, and timers that fire at start-up.
func isChatter(e Event) bool {
	if e.fd() == stdout {
		return e.Act == scene.Start || e.Act == scene.Stop
	}
	return e.Act == scene.Start && e.timedOut()
}

// rejoin makes one call of a sleep that a signal interrupted and its retry. It
// keeps the first one's start and timeout.
func rejoin(calls []strace.Call) []strace.Call {
	var joined []strace.Call
	broken := map[string]int{}
	for _, c := range calls {
		key := c.Name + " " + c.Arg(0)
		i, retried := broken[key]
		if retried {
			first := joined[i]
			if t := timeoutArg(c); t >= 0 && c.Arg(t) != "" && first.Arg(t) != "" {
				c.Args = slices.Clone(c.Args)
				c.Args[t] = first.Args[t]
			} else if c.Unfinished {
				c.Args = first.Args
			}
			c.Start = first.Start
		} else {
			i, joined = len(joined), append(joined, c)
		}
		delete(broken, key)
		if c.Interrupted() {
			broken[key], c.Unfinished, c.Errno = i, true, ""
		}
		joined[i] = c
	}
	return joined
}

func timeoutArg(c strace.Call) int {
	switch kinds[c.Name] {
	case EpollWait:
		return 3
	case Select:
		return 4
	case Poll:
		return 2
	}
	return -1
}
