package play

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/play/peek"
	"eventloop/docs/kit/recording"
)

// bubble is a [Host] with synctest's clock.
type bubble struct{}

func (*bubble) Settle()                 { synctest.Wait() }
func (*bubble) Advance(d time.Duration) { time.Sleep(d) }
func (*bubble) Show(Moment)             {}
func (*bubble) Kill()                   {}

// The programs here ignore errors, as the tests look at every result.
func listen(k *kernel.Kernel, flags int) int {
	fd, _ := k.Socket(false, flags)
	_ = k.Bind(fd, netip.MustParseAddrPort("127.0.0.1:1"))
	_ = k.Listen(fd, 1000)
	return fd
}

func threads(k *kernel.Kernel) {
	for listener := listen(k, 0); ; {
		fd, _, _ := k.Accept(listener, 0)
		go func() {
			buf := make([]byte, 99)
			for n, _ := k.Read("read", fd, buf, 0); n > 0; n, _ = k.Read("read", fd, buf, 0) {
				_, _ = k.Write("write", fd, buf[:n], 0)
			}
			_ = k.Close(fd)
		}()
	}
}

func spinner(k *kernel.Kernel) {
	for listener := listen(k, kernel.NonBlocking); ; {
		_, _, _ = k.Accept(listener, 0)
	}
}

func ticker(k *kernel.Kernel) {
	for {
		k.Select(nil, time.Second)
	}
}

// strictTicker takes a tick as due only when its time is past.
func strictTicker(k *kernel.Kernel) {
	for due := time.Now().Add(time.Second); ; {
		if k.Select(nil, max(time.Until(due), 0).Round(time.Millisecond)); due.Before(time.Now()) {
			due = due.Add(time.Second)
		}
	}
}

// perform makes moves, and returns the moments and the first error.
func perform(t *testing.T, program func(*kernel.Kernel), moves string) (past history, err error) {
	t.Helper()
	synctest.Test(t, func(*testing.T) {
		s := New(Lessons[0], &bubble{})
		go program(s.Kernel)
		s.Start()
		err = s.Order(strings.Split(moves, ","))
		past = s.past
		for s.Kernel.Halt(); len(s.gate.held) > 0; synctest.Wait() {
			s.gate.step()
		}
	})
	return past, err
}

func (h history) calls() (calls []string) {
	for _, m := range h {
		if m.Call != "" {
			calls = append(calls, strings.TrimSpace(m.Call+" "+m.Result))
		}
	}
	return calls
}

func TestMovesLeadToCalls(t *testing.T) {
	for _, c := range []struct {
		fact    string
		program func(*kernel.Kernel)
		moves   string
		last    []string
		status  Status
	}{
		{"a step is one call", threads, "2", []string{"socket() 3", "bind(socket, 127.0.0.1:1) 0"}, Paused},
		{"a client wakes the program, and does not run it", threads, "run,connect", []string{"accept(listener)"}, Woken},
		{"a line comes back", threads, "run,connect,run,send:Alice:a:b,run", []string{`read(Alice) "a:b\n"`, `write(Alice, "a:b\n") 4`, "read(Alice)"}, Asleep},
		{"a client that does not read blocks a write", threads, "run,connect,stop:Alice,flood:Alice,run,resume:Alice", []string{"write(Alice, 16 bytes)"}, Woken},
		{"a goroutine may end", threads, "run,connect,run,half-close:Alice,run", []string{`read(Alice) 0`, "close(Alice) 0"}, Asleep},
		{"time stops at each timeout", ticker, "pass:2500", []string{"select(1000 ms) nothing", "select(1000 ms)"}, Timed},
		{"a wait ends after its timeout, and not on it", strictTicker, "run,step,run,pass:3000,run", []string{"select(1000 ms) nothing", "select(1000 ms)"}, Timed},
		{"a step sleeps out a timeout", ticker, "2", []string{"select(1000 ms)", "select(1000 ms) nothing"}, Paused},
	} {
		past, err := perform(t, c.program, c.moves)
		calls := past.calls()
		if diff := cmp.Diff(c.last, calls[max(len(calls)-len(c.last), 0):]); diff != "" || err != nil || past.now().Status != c.status {
			t.Errorf("%s: error %v; status %s, want %s; last calls (-want +got):\n%s", c.fact, err, past.now().Status, c.status, diff)
		}
	}
}

func TestTheSumShowsRounding(t *testing.T) {
	for timeout, want := range map[time.Duration]string{
		0:                    "10.5 (head) − 10 (now) = 0.5 ms, rounded to 0 ms",
		time.Millisecond:     "10.5 (head) − 10 (now) = 0.5 ms, rounded to 1 ms",
		2 * time.Millisecond: "2 ms, which the program chose without the list",
		-1:                   "for ever, which the program chose without the list",
	} {
		if got := sum([]peek.Timer{{When: 10.5}}, 10, timeout); got != want {
			t.Errorf("%v: got %q, want %q", timeout, got, want)
		}
	}
}

func TestEachMomentNamesTheMoveThatRepeatsIt(t *testing.T) {
	first, _ := perform(t, ticker, "run,pass:2500,step,run")
	var moves []string
	for _, m := range first[1:] {
		moves = append(moves, m.Move)
	}
	again, err := perform(t, ticker, strings.Join(moves, ","))
	if diff := cmp.Diff(first, again); diff != "" || err != nil || first.now().Clock != 3000 {
		t.Errorf("error %v; clock %d; (-first +again):\n%s", err, first.now().Clock, diff)
	}
}

func TestACrowdTakesFewStepsAndIsFullyCounted(t *testing.T) {
	past, err := perform(t, spinner, "3,crowd,2")
	want := []string{"accept × 100", "accept(listener) EAGAIN"}
	if diff := cmp.Diff(want, past.calls()[3:]); diff != "" || err != nil || past.now().Counts != (recording.Counts{Useful: 103, Wasted: 1}) {
		t.Errorf("error %v; counts %+v; (-want +got):\n%s", err, past.now().Counts, diff)
	}
}

func TestARunStopsAProgramThatSpins(t *testing.T) {
	if past, err := perform(t, spinner, "run,run"); !errors.Is(err, errSpins) || past.now().Counts.Wasted != 6 {
		t.Errorf("error %v after %+v", err, past.now().Counts)
	}
}

func TestAnImpossibleMoveSaysWhy(t *testing.T) {
	for moves, want := range map[string]string{
		"connect":                             "not listening",
		"run,step":                            "nothing to do",
		"run,dance":                           `"dance" is not possible`,
		"run,crowd,crowd":                     `"crowd" is not possible`,
		"run,connect,reset:Alice,flood:Alice": `"flood Alice" is not possible`,
		"run,connect,send:Alice:" + strings.Repeat("x", 1000): "no more than 1000 bytes",
	} {
		if _, err := perform(t, threads, moves); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: error %v, want %q", moves, err, want)
		}
	}
}
