package play

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/play/peek"
	"eventloop/docs/kit/recording"
)

// A Status says what the program will do next.
type Status string

// The statuses.
const (
	Paused Status = "paused" // it has a call to make
	Woken  Status = "woken"  // it was asleep, and the kernel has news for it
	Asleep Status = "asleep" // until a client does something
	Timed  Status = "timed"  // or until its timeout
	Away   Status = "away"   // it waits for something in Go, and not in the kernel
)

// A Moment is a frame, with what only a running program can add.
type Moment struct {
	recording.Frame
	Move    string       `json:"move"`
	Status  Status       `json:"status"`
	Clock   int64        `json:"clock"` // in milliseconds
	Program peek.Program `json:"program"`
	Sum     string       `json:"sum,omitempty"` // how the last wait got its timeout
	Clients []ClientView `json:"clients,omitempty"`
	Offers  []string     `json:"offers"`         // the moves, other than a client's, that are open
	Next    string       `json:"next,omitempty"` // the client that will connect next
	Done    []int        `json:"done,omitempty"` // missions
}

func (s *Session) act(move, says string) {
	s.host.Settle()
	s.pump()
	f := s.gate.narrator.Act(says, s.Kernel.State())
	if len(s.past) > 0 {
		f.Stack = s.past.now().Stack // the program has not moved
	}
	s.show(move, f, nil)
}

func (s *Session) show(move string, f recording.Frame, call *kernel.Call) {
	m := Moment{
		Frame: f, Move: move, Status: s.gate.status(s.clock), Clock: s.clock.elapsed().Milliseconds(),
		Program: peek.Read(s.gate.narrator.Name), Offers: s.offers(),
	}
	if len(s.past) > 0 {
		m.Sum, m.Done = s.past.now().Sum, slices.Clone(s.past.now().Done)
	}
	if call != nil && call.Waits && call.Slept == 0 && m.Program.Timers != nil {
		m.Sum = sum(m.Program.Timers, m.Clock, call.Timeout)
	}
	if len(s.clients) < len(names) {
		m.Next = names[len(s.clients)]
	}
	for _, c := range s.clients {
		m.Clients = append(m.Clients, c.view())
	}
	s.past = append(s.past, m)
	for i, mission := range s.lesson.Missions {
		if !slices.Contains(m.Done, i) && mission.met(s.past) {
			m.Done = append(m.Done, i)
		}
	}
	s.past[len(s.past)-1] = m
	s.host.Show(m)
}

// sum explains the timeout that the program has given to a wait.
func sum(timers []peek.Timer, now int64, timeout time.Duration) string {
	given := recording.Timeout(timeout)
	if len(timers) == 0 {
		return "no timers, so " + given
	}
	working := fmt.Sprintf("%s (head) − %d (now)", strconv.FormatFloat(timers[0].When, 'f', -1, 64), now)
	switch left, chosen := timers[0].When-float64(now), float64(timeout.Milliseconds()); {
	case timeout < 0:
	case left == chosen:
		return working + " = " + given
	case left < 0 && timeout == 0:
		return working + " is negative, so " + given
	case math.Abs(left-chosen) < 1:
		return fmt.Sprintf("%s = %.1f ms, rounded to %s", working, left, given)
	}
	return given + ", which the program chose without the list"
}
