// Package play runs an unchanged lesson on the model kernel, one system call at
// a time, for the playground. The reader is its clients.
//
// Each move makes exactly one [Moment], and the same moves always make the same
// moments. So a list of moves is all that the page's address needs to hold.
package play

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/kernel/signal"
	"eventloop/docs/kit/recording"
)

const (
	// mostMoves keeps an address short enough to open in a few seconds.
	mostMoves = 5000
	// mostSteps ends a run in which the program neither sleeps nor repeats itself.
	mostSteps = 300
)

// A Host is the page, or a test.
type Host interface {
	// Settle returns when every other goroutine is waiting for something.
	Settle()
	// Advance moves the clock, which otherwise stands still.
	Advance(time.Duration)
	Show(Moment)
	// Kill ends the program, as a signal that it does not handle would.
	Kill()
}

// A Session is one run of a program.
type Session struct {
	Kernel *kernel.Kernel

	lesson  Lesson
	host    Host
	gate    *gate
	clock   *clock
	clients []*client
	crowded bool
	past    history
}

// New returns a session. The program must use its Kernel, and start after this.
func New(lesson Lesson, host Host) *Session {
	s := &Session{lesson: lesson, host: host, gate: &gate{settle: host.Settle}, clock: &clock{start: time.Now()}}
	s.Kernel = kernel.New(kernel.Config{BufferSize: lesson.BufferSize(), Clock: s.clock, Observer: s.gate})
	s.gate.kernel = s.Kernel
	return s
}

// Start shows the moment before the first call.
func (s *Session) Start() { s.act("", "The program starts.") }

// Order makes moves until one is impossible. A run that finds the program
// spinning does not stop the moves after it.
func (s *Session) Order(moves []string) (err error) {
	for _, move := range moves {
		if err = s.do(move); err != nil && !errors.Is(err, errSpins) {
			break
		}
	}
	return err
}

// do makes a move, or the several that a number, "run" or "pass:MS" stands for.
// Its error is for the reader.
func (s *Session) do(move string) error {
	if len(s.past) > mostMoves {
		return fmt.Errorf("a run holds %d events at most: go back, or start again", mostMoves)
	}
	verb, rest, _ := strings.Cut(move, ":")
	ms, _ := strconv.Atoi(rest)
	span := time.Duration(min(max(ms, 0), 60_000)) * time.Millisecond
	if steps, err := strconv.Atoi(move); err == nil {
		for ; steps > 0 && err == nil; steps-- {
			err = s.do("step")
		}
		return err
	}
	switch verb {
	case "step":
		return s.step()
	case "run":
		return s.run()
	case "wait":
		s.wait(span)
	case "pass":
		for end := s.clock.elapsed() + span; s.clock.elapsed() < end && len(s.past) <= mostMoves; {
			_ = s.run() // time passes for a program that spins, too
			s.wait(end - s.clock.elapsed())
		}
	case "ctrl-c":
		s.interrupt()
	default:
		says, err := s.clientMove(verb, rest)
		if err != nil {
			return err
		}
		s.act(move, says)
	}
	return nil
}

func (s *Session) step() error {
	switch s.past.now().Status {
	case Asleep, Away:
		return errors.New("the program has nothing to do until a client does something")
	case Timed:
		s.advance(s.clock.untilAlarm())
	}
	event := s.gate.step()
	if event.call == nil {
		s.act("step", "That goroutine has no more calls to make for now.")
		return nil
	}
	s.pump()
	var f recording.Frame
	if event.crowd != nil {
		f = event.crowd.frame(&s.gate.narrator, s.Kernel.State())
	} else {
		f = s.gate.narrator.Call(event.call, event.sleeping, s.Kernel.State())
	}
	s.show("step", f, event.call)
	return nil
}

// errSpins is how a run ends when the program would go on for ever.
var errSpins = errors.New("it does not sleep, so the page has paused it")

func (s *Session) run() error {
	var fruitless []string
	for range mostSteps {
		if status := s.past.now().Status; status != Paused && status != Woken {
			return nil
		} else if err := s.do("step"); err != nil {
			return err
		}
		now := s.past.now()
		if now.Mood == recording.Working {
			fruitless = nil
		} else if fruitless = append(fruitless, now.Call); now.Status == Paused && thrice(fruitless) {
			return errSpins
		}
	}
	return fmt.Errorf("it is still awake after %d steps, so the page has paused it", mostSteps)
}

// thrice reports whether the last call is the third of its kind.
func thrice(calls []string) bool {
	last := calls[len(calls)-1]
	return len(slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return call != last })) >= 3
}

// wait lets time pass, but not beyond the end of a timeout.
func (s *Session) wait(span time.Duration) {
	span = min(span, s.clock.untilAlarm())
	s.advance(span)
	s.act(fmt.Sprint("wait:", span.Milliseconds()), recording.Timeout(span)+" pass.")
}

func (s *Session) advance(span time.Duration) {
	if span == s.clock.untilAlarm() {
		span += lateness
	}
	s.host.Advance(span)
	s.clock.ring()
}

func (s *Session) interrupt() {
	if signal.Deliver(syscall.SIGINT) {
		s.act("ctrl-c", "You press Ctrl-C. Go hands the signal to a goroutine that is not the loop's.")
		return
	}
	s.act("ctrl-c", "You press Ctrl-C.")
	s.host.Kill()
}
