package story

import (
	"slices"
	"strings"

	"eventloop/docs/kit/recording"
	"eventloop/docs/lab/internal/scene"
)

// foldEnding keeps one signal and one end, where strace reports each thread's.
// It keeps no last call of a killed server: strace may give it a made-up result.
func foldEnding(events []Event) []Event {
	killed := slices.ContainsFunc(events, func(e Event) bool { return e.Kind == Killed })
	var folded, end []Event
	signalled := false
	for _, e := range events {
		switch {
		case e.Kind == Exit || e.Kind == Killed:
			end = []Event{e}
		case e.Kind == Signal:
			if !signalled {
				folded, signalled = append(folded, e), true
			}
		case !killed || e.Act < scene.Stop:
			folded = append(folded, e)
		case e.Slept:
			e.Unfinished = true
			folded = append(folded, e)
		}
	}
	return append(folded, end...)
}

// foldSpin turns each run of fruitless calls into a count, if the server never
// sleeps. A run lasts until the next useful call, except that an act with
// nothing else in it gets a run of its own.
func foldSpin(events []Event) []Event {
	fruitless := func(e Event) bool { return e.Errno == "EAGAIN" }
	if slices.ContainsFunc(events, Event.waits) || !slices.ContainsFunc(events, fruitless) {
		return events
	}
	events = slices.DeleteFunc(events, func(e Event) bool { return e.Unfinished })
	useful := map[int]bool{}
	for _, e := range events {
		useful[e.Act] = useful[e.Act] || !fruitless(e)
	}
	var folded []Event
	for _, e := range events {
		e.Slept = false // it was only held up
		if !fruitless(e) {
			folded = append(folded, e)
			continue
		}
		n := len(folded)
		if n == 0 || folded[n-1].Kind != Spin || folded[n-1].Act != e.Act && !useful[e.Act] {
			folded = append(folded, Event{Act: e.Act, Kind: Spin})
		}
		run := &folded[len(folded)-1]
		run.Count++
		if run.Act == e.Act {
			run.Asked.include(e.fd(), e.Kind == Write)
		}
	}
	return folded
}

// foldIdlers makes one event of a call that an act repeats for each idle client.
// In the last act that means all of them, as they are closed in no fixed order.
func foldIdlers(events []Event) []Event {
	type key struct {
		act  int
		kind Kind
		op   string
	}
	var folded []Event
	first := map[key]int{}
	oneByOne := false // with a wait before each accept, folding would leave the waits unexplained
	for i := 1; i < len(events); i++ {
		oneByOne = oneByOne || events[i].Kind == Accept && isIdler(events[i].fd()) && events[i-1].waits()
	}
	for _, e := range events {
		k := key{e.Act, e.Kind, e.Op + e.Errno}
		i, seen := first[k]
		switch {
		case oneByOne && e.Act == scene.Connect, !isIdler(e.fd()) && (e.Act != scene.Stop || !isClient(e.fd())):
			folded = append(folded, e)
		case !seen:
			first[k] = len(folded)
			folded = append(folded, e)
		default:
			all := &folded[i]
			all.Count = all.calls() + 1
			all.FDs = append(all.FDs, e.FDs...)
			all.Asked = Sets{append(all.Asked.Read, e.Asked.Read...), append(all.Asked.Write, e.Asked.Write...)}
			slices.SortFunc(all.FDs, byRank)
		}
	}
	return folded
}

// maxActLength is more events than any step has in an act.
const maxActLength = 40

// foldLongActs cuts short the acts of a server that never rests. It keeps the
// server's end.
func foldLongActs(events []Event) []Event {
	var folded []Event
	told := map[int]int{}
	for _, e := range events {
		told[e.Act]++
		switch last := len(folded) - 1; {
		case told[e.Act] <= maxActLength || e.mood() == recording.Ended:
			folded = append(folded, e)
		case folded[last].Kind == More:
			folded[last].Count += e.calls()
		default:
			folded = append(folded, Event{Act: e.Act, Kind: More, Count: e.calls()})
		}
	}
	return folded
}

func isIdler(name string) bool  { return isClient(name) && strings.HasPrefix(name, "idle") }
func isClient(name string) bool { return slices.Contains(scene.Clients, name) }
