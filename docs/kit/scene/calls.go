package scene

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"syscall"

	"eventloop/docs/kit/kernel"
)

// A ledger is what the server's calls so far add up to.
type ledger struct {
	open     map[int]*client       // by descriptor
	interest map[int]kernel.Events // what epoll or kqueue has been told
	edge     bool                  // it has asked for edge triggering
	instance bool                  // it has made an epoll instance or a kqueue
	full     bool                  // the last accept found the descriptor table full
	// ready holds what the last wait reported, and the clients accepted since.
	// It is nil if there has been no wait, or the last one failed.
	ready     map[int]bool
	fruitless int // calls since one slept or got something done
}

func newLedger() ledger {
	return ledger{open: map[int]*client{}, interest: map[int]kernel.Events{}}
}

func reads(c *kernel.Call) bool {
	return strings.HasPrefix(c.Name, "read") || strings.HasPrefix(c.Name, "recv")
}

func writes(c *kernel.Call) bool {
	return strings.HasPrefix(c.Name, "write") || strings.HasPrefix(c.Name, "send")
}

// Enter brings about the faults that the script has asked for.
func (s *stage) Enter(call *kernel.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A server that may spin has by now tried everything, and more than once.
	if s.NeverIdle && s.fruitless > 4*(len(s.open)+4) && !s.over {
		s.rest()
		s.fruitless = 0
	}
	switch c := s.open[call.FD]; {
	case c == nil || s.over:
	case c.doomed && (reads(call) || writes(call)):
		c.reset()
	case writes(call) && !s.edge: // epoll(7) lets an edge-triggered server take a short write for a full buffer
		call.Most = c.mostPerWrite
	}
}

// Sleep holds a call until it has been woken and the script has had its turn.
func (s *stage) Sleep(call *kernel.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fruitless = 0
	if !s.over {
		s.film.call(s.k, call, true)
	}
	same := func(other kernel.Call) bool { return other.Name == call.Name && other.FD == call.FD }
	for !s.over && slices.ContainsFunc(s.k.Asleep(), same) {
		s.rest()
	}
}

// Leave records a call, and judges it.
func (s *stage) Leave(call *kernel.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.over {
		return
	}
	s.record(call)
	s.judge(call)
	if s.Thrifty && !s.stopping {
		s.judgeThrift(call)
	}
	s.account(call)
	c := s.open[call.FD]
	if c != nil && reads(call) {
		c.heard += len(call.Data)
	} else if c != nil {
		c.told += len(call.Data)
	}
	if c != nil && c.eager {
		c.act()
	}
}

func (s *stage) judge(call *kernel.Call) {
	watched := s.interest[call.FD] != 0
	switch c := s.open[call.FD]; {
	case errors.Is(call.Err, syscall.EBADF) && call.FD >= 0 && (reads(call) || writes(call) || call.Name == "close"):
		s.fail("no use of a descriptor after it is closed, as its number may soon be another client's",
			"a client is closed but not forgotten, or is closed in two places", "%s", blame(call))
	case !s.instance && slices.Contains([]string{"epoll_ctl", "epoll_wait", "kevent"}, call.Name):
		s.fail("the server makes its epoll instance or kqueue each time that it starts",
			"it is made once, in a package's variable; but each scene has a new kernel, so make it inside serve", "%s", blame(call))
	case s.WaitsWith != "" && call.Waits && call.Name != s.WaitsWith:
		s.fail("the server waits in "+s.WaitsWith, "", "%s", blame(call))
	case s.Deletes && call.Name == "close" && c != nil && watched:
		s.fail("EPOLL_CTL_DEL before close",
			"the loop relies on close to do it; but if a copy of the descriptor is open, as after dup or fork, the events keep coming",
			"%s, with %s still in the interest set", blame(call), c.Name)
	case s.Idle == 0 && !s.NeverIdle && call.Waits && call.Timeout > 0 && call.Slept >= call.Timeout:
		s.fail("the server sleeps until a client needs it", "the wait has a timeout, though nothing is due at any time; wait for ever",
			"%s woke for nothing", blame(call))
	case !s.NeverIdle && s.fruitless > 300+4*len(s.open):
		cause := "it does not wait, or waits for something that is always true, such as room to write when nothing is owed"
		if s.full {
			cause = "accept fails with EMFILE and leaves the client queued, so the listener stays ready; ln.AcceptPending deals with that"
		}
		s.fail("the server sleeps when it has nothing to do", cause, "it made %d calls in a row that moved no bytes", s.fruitless)
	}
}

func (s *stage) judgeThrift(call *kernel.Call) {
	unreported := errors.Is(call.Err, syscall.EAGAIN) && s.ready != nil && !s.ready[call.FD] &&
		s.interest[call.FD]&kernel.Edge == 0 // an edge-triggered loop must remember what it has not finished
	switch c := s.open[call.FD]; {
	case unreported && call.Name == "accept":
		s.fail("accept only when the wait has reported the listener",
			"the loop accepts in every turn, or looks at more events than the wait returned", "%s, with nobody waiting", blame(call))
	case unreported && c != nil && writes(call):
		s.fail("write to a stalled client only when the wait has reported it",
			"the loop steps every client that is owed bytes, whether or not it has room",
			"%s, though the wait did not report %s", blame(call), c.Name)
	case unreported && c != nil && reads(call):
		s.fail("read only the clients that the wait has reported",
			"the loop walks every client, or all of events and not just events[:n]; the rest are left over from earlier turns",
			"%s, though the wait did not report %s", blame(call), c.Name)
	}
	for op, change := range changes(call) {
		// Edge-triggered and one-shot interest has reasons to be repeated, and in a wait it costs no call.
		if !call.Waits && (op == "MOD" || op == "ADD" && call.Name == "kevent") &&
			change.Events&^kernel.PeerClosed == kernel.In && s.interest[change.FD] == change.Events {
			s.fail("the kernel is told only when what a client waits for has changed",
				"the loop tells it after every event; the kernel remembers, so compare WantsWrite before and after the step",
				"%s changed nothing", blame(call))
		}
	}
}

// changes yields what a call has told an epoll instance or a kqueue.
func changes(call *kernel.Call) iter.Seq2[string, kernel.Event] {
	return func(yield func(string, kernel.Event) bool) {
		if call.Name != "kevent" && (call.Name != "epoll_ctl" || call.Err != nil) {
			return
		}
		for i, op := range strings.Fields(call.Op) {
			if !yield(op, call.Watch[i]) {
				return
			}
		}
	}
}

// account brings the ledger up to date.
func (s *stage) account(call *kernel.Call) {
	for op, change := range changes(call) {
		s.changed.Broadcast() // it may have woken a wait in another goroutine
		s.edge = s.edge || change.Events&kernel.Edge != 0
		switch {
		case op == "DEL":
			delete(s.interest, change.FD)
		case call.Name == "epoll_ctl":
			s.interest[change.FD] = change.Events
		case op == "DELETE" || op == "DISABLE":
			s.interest[change.FD] &^= change.Events
		default:
			s.interest[change.FD] |= change.Events
		}
	}
	s.fruitless++
	s.instance = s.instance || strings.HasPrefix(call.Name, "epoll_create") || call.Name == "kqueue"
	if call.Name == "accept" {
		s.full = errors.Is(call.Err, syscall.EMFILE)
	}
	switch {
	case call.Waits && call.Err != nil:
		s.ready = nil
	case call.Waits:
		s.ready = map[int]bool{}
		for _, event := range call.Ready {
			s.ready[event.FD] = true
		}
	case call.Err != nil:
	case call.Name == "accept":
		s.admit(call.Result, call.Client)
	case call.Name == "close" && call.Client != nil:
		delete(s.open, call.FD)
		delete(s.interest, call.FD)
		s.fruitless = 0
	case len(call.Data) > 0:
		s.fruitless = 0
		s.changed.Broadcast() // it may have written to a pipe, to wake another goroutine
	}
}

func (s *stage) admit(fd int, who *kernel.Client) {
	for _, c := range s.clients {
		if c.Client == who {
			s.open[fd], c.accepted, s.fruitless = c, true, 0
		}
	}
	if s.ready != nil {
		s.ready[fd] = true // a new client has often sent something already
	}
}

func blame(call *kernel.Call) string {
	return fmt.Sprintf("%s at %s", call.Request(), position(call.Callers()))
}
