//go:build exercise

package stages

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/echocheck"
)

// reports checks the last line of a server that has exited.
func reports(t *testing.T, s check.Server, echoed int, cause string) {
	t.Helper()
	if want := fmt.Sprintf("bytes echoed: %d\n", echoed); !strings.Contains(s.Output(), want) {
		_, after, _ := strings.Cut(s.Output(), "\n")
		fail(t, fmt.Sprintf("the line %q, since that many came back", want), cause, "it printed %s", check.Show(after))
	}
}

func TestStage14WakeUp(t *testing.T) {
	check.Reading = "docs/07-full-loop.md#waking-up"
	const asleep = "a flag is set, but nothing wakes the loop to look at it"
	check.Serving(t, "SIGTERM stops a sleeping loop", func(t *testing.T, s check.Server) {
		s.Served().Close()
		s.Served().Close()
		time.Sleep(50 * time.Millisecond) // the signal should find it asleep
		s.Signal(syscall.SIGTERM)
		exits(t, s.Process, check.Patience, asleep)
		reports(t, s, 2*len("hello\n"), "the line is missing, or the count is not the sum of what read returned")
	})
	check.Serving(t, "SIGINT stops it too, straight after it has started", func(t *testing.T, s check.Server) {
		s.Signal(syscall.SIGINT)
		exits(t, s.Process, check.Patience, asleep)
		reports(t, s, 0, "the line is printed only after SIGTERM")
	}, "-status", "600000ms")
	check.Serving(t, "a busy loop stops", func(t *testing.T, s check.Server) {
		defer chatter(s.Served())()
		s.Signal(syscall.SIGTERM)
		exits(t, s.Process, check.Patience, "the flag is looked at only when a wait finds nothing")
	})
	check.Serving(t, "it does not wake to look for a signal", func(t *testing.T, s check.Server) {
		neverWakes(t, s, "while no signal has come", "the wait has a timeout so that a flag can be looked at; use a pipe")
	})
}

// grace is how long a stopping server waits for its clients.
const grace = 2 * time.Second

func TestStage15Goodbye(t *testing.T) {
	check.Reading = "docs/07-full-loop.md#stopping"
	check.Serving(t, "a slow client gets all that it is owed, and then end of file", func(t *testing.T, s check.Server) {
		c := s.Dial()
		for c.Stall(echocheck.Numbered()) > 0 { // until the server owes it bytes, and has not read its input
			_, _ = s.Target().Process.Sleeps(check.Patience) // it may only have been short of CPU
		}
		start := time.Now()
		s.Signal(syscall.SIGTERM)
		time.Sleep(200 * time.Millisecond) // lateness is the stimulus
		got, err := drain(c)
		if time.Since(start) > grace && !errors.Is(err, echocheck.ErrHung) {
			t.Skip("skipped: this machine was too busy to read the replies within two seconds")
		} else if errors.Is(err, echocheck.ErrHung) {
			fail(t, "end of file after the last byte", "shutdown is not called after the last write", "%d bytes came, then nothing", len(got))
		} else if err != nil {
			fail(t, "end of file after the last byte", "the socket is closed, or the program exits, while input is unread",
				"%d bytes came back, then: %v", len(got), err)
		}
		c.Close()
		exits(t, s.Process, grace+check.Patience, "the loop does not end when its last client has left")
		reports(t, s, len(got), "bytes that were owed are thrown away, or input that is thrown away is counted")
	})
	check.Serving(t, "it exits as soon as its clients have left", func(t *testing.T, _ check.Server) {
		must(t, "the server exits as soon as its only client has seen end of file and closed", bestOfThree(func() error {
			p := another(t)
			c, start := p.Served(), time.Now()
			p.Signal(syscall.SIGTERM)
			must(t, "a client that is owed nothing gets end of file", c.ExpectEOF(), "shutdown is called only after a write")
			c.Close()
			exits(t, p, grace+check.Patience, "the loop does not end when its last client has left")
			if took := time.Since(start); took > grace*3/4 {
				return fmt.Errorf("it took %v", took.Round(time.Millisecond))
			}
			return nil
		}), "it always waits the whole two seconds, or calls shutdown only after a write")
	})
	check.Serving(t, "an admin connection is ended too", func(t *testing.T, s check.Server) {
		const cause = "only the clients of the main port are ended"
		must(t, "an admin connection gets end of file at once", bestOfThree(func() error {
			s.Process = another(t, withAdmin...)
			admin := operator(t, s)
			counts(t, admin, 0, "")
			start := time.Now()
			s.Signal(syscall.SIGTERM)
			must(t, "an admin connection gets end of file", admin.ExpectEOF(), cause)
			if took := time.Since(start); took > grace*3/4 {
				return fmt.Errorf("it took %v", took.Round(time.Millisecond))
			}
			return nil
		}), cause)
	})
	check.Serving(t, "new clients are refused, and a stuck one is closed after two seconds", func(t *testing.T, s check.Server) {
		s.Served().Stall(echocheck.Numbered())
		start := time.Now()
		s.Signal(syscall.SIGTERM)
		if !echocheck.Soon(grace*3/4, func() bool {
			c, err := echocheck.Dial(s.Addr, check.Patience)
			if err == nil {
				c.Close()
			}
			return errors.Is(err, syscall.ECONNREFUSED)
		}) {
			fail(t, "a new client is refused", "the listener is not closed", "clients could still connect")
		}
		s.Sleeps("while it waits for a client to read", "an ending client is watched for something that is then not done")
		exits(t, s.Process, grace+check.Patience, "no timer limits the wait for a client")
		notEarly(t, "the server gives up on a client", start, grace, "it does not wait for clients that are owed bytes")
	})
}

func TestStage16SlowJob(t *testing.T) {
	check.Reading = "docs/07-full-loop.md#the-wall"
	const job, blocked = time.Second, "the job runs in the callback, and not on a goroutine"
	const unheard = "the result is not posted to the loop, or is added to what is owed but never written"
	check.Serving(t, "everybody is served while jobs run", func(t *testing.T, s check.Server) {
		c, admin := s.Served(), operator(t, s)
		must(t, "while three jobs run together, an echo comes back", bestOfThree(func() error {
			start := time.Now()
			ask(t, admin, "&&&?", "clients: 1\n", blocked)
			ask(t, c, "hello\n", "hello\n", blocked)
			echoed := time.Since(start)
			hear(t, admin, "&&&?", "done\n", unheard)
			notEarly(t, "a job is done", start, job, "the reply does not wait for the job")
			hear(t, admin, "&&&?", "done\ndone\n", "functions that are posted together do not all run")
			if took := time.Since(start); echoed > job*9/10 || took > job*5/2 {
				return fmt.Errorf("the echo took %v, and the jobs %v", echoed.Round(time.Millisecond), took.Round(time.Millisecond))
			}
			return nil
		}), blocked+", or one goroutine runs all the jobs")
		s.Sleeps("after a job", "the pipe's callback does not read the byte, so the pipe stays readable")
	}, withAdmin...)
	check.Serving(t, "a result does not disturb the replies round it", func(t *testing.T, s check.Server) {
		const cause = "the job's goroutine touches the client itself, while the loop does too; have it post a function"
		const jobs, questions, reply = 3, 16_000, "clients: 0\n"
		admin, start := operator(t, s), time.Now()
		for range jobs {
			send(t, admin, "&")
			time.Sleep(job / 20) // so that each has its own chance to collide
		}
		time.Sleep(time.Until(start.Add(job * 9 / 10)))
		var others string
		for buf := make([]byte, 64<<10); others != strings.Repeat("done\n", jobs); {
			send(t, admin, strings.Repeat("?", questions))
			var got string
			var err error
			for n := 0; err == nil && strings.Count(got, reply) < questions; got += string(buf[:max(n, 0)]) {
				n, err = admin.Receive(buf)
			}
			others += strings.ReplaceAll(got, reply, "")
			if n := strings.Count(got, reply); n != questions || !strings.HasPrefix(strings.Repeat("done\n", jobs), others) ||
				time.Since(start) > 5*check.Patience {
				fail(t, "one reply for each ?, and one done for each &", cause,
					"%d of ? got %d replies, and %d of & got %s", questions, n, jobs, check.Show(others))
			}
		}
	}, withAdmin...)
	check.Serving(t, "the result for an admin that has left goes to nobody", func(t *testing.T, s check.Server) {
		const cause = "the result is sent to a descriptor number, or to a closed client, without a look at whether it has left"
		leavers, stays := []*echocheck.Client{operator(t, s), operator(t, s)}, operator(t, s)
		for _, leaves := range leavers {
			ask(t, leaves, "&?", "clients: 0\n", blocked)
			check.NoError(t, "the client can reset its connection", leaves.Reset())
		}
		time.Sleep(job / 5) // so that its job ends well before the next
		ask(t, stays, "&?", "clients: 0\n", blocked)
		stranger, newAdmin := s.Served(), operator(t, s) // they get the two free numbers
		hear(t, stays, "&?", "done\n", cause)
		ask(t, stranger, "mine\n", "mine\n", cause)
		ask(t, newAdmin, "?", "clients: 1\n", "the result goes to whichever admin connection has that descriptor number now")
	}, withAdmin...)
}
