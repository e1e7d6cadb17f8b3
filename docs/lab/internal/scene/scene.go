// Package scene plays one short script against a server that runs under strace.
// The script is the same for every server, so that their traces can be compared.
package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/strace"
)

// The acts of the scene, in order.
const (
	Start = iota
	Connect
	Hello
	Flood
	Again
	Drain
	HangUp
	Quiet
	Stop
)

// Acts says what happens in each act.
var Acts = []string{
	Start:   "The server starts",
	Connect: "Alice and Bob connect, and so do eight clients who will stay idle",
	Hello:   "Bob sends a line",
	Flood:   "Alice sends 40,000 bytes, and does not read the reply",
	Again:   "Bob sends another line, while Alice is stuck",
	Drain:   "Alice reads her reply at last",
	HangUp:  "Alice hangs up",
	Quiet:   "Nobody does anything for a second",
	Stop:    "Someone presses Ctrl-C",
}

// Clients names the clients, in the order that they connect.
var Clients = []string{"alice", "bob", "idle1", "idle2", "idle3", "idle4", "idle5", "idle6", "idle7", "idle8"}

const (
	// quietUntil, counted from the start, falls between the first and second
	// ticks of a one-second timer.
	quietUntil = 1300 * time.Millisecond
	deadline   = 30 * time.Second
)

// A Take is one performance of the scene.
type Take struct {
	Calls []strace.Call
	Marks []time.Time // when each act began
}

// A stage holds what the acts share.
type stage struct {
	Subject
	server     *proc.Server
	log        string
	began      time.Time
	conns      []*net.TCPConn
	alice, bob *net.TCPConn
	owedToBob  string
	sent       int // how much of Alice's reply the kernel took at first
}

// Play performs the scene once, and checks every reply. It keeps its files in
// dir, and tells progress the number of each act as it begins.
func Play(ctx context.Context, subject Subject, dir string, progress func(act int)) (Take, error) {
	s := &stage{Subject: subject, log: filepath.Join(dir, subject.Name+".strace")}
	var err error
	if s.server, err = subject.start(ctx, dir, s.log); err != nil {
		return Take{}, err
	}
	defer s.strike()
	s.began = time.Now()
	ctx, cancel := context.WithDeadline(ctx, s.began.Add(deadline))
	defer cancel()

	acts := []func(context.Context) error{
		Start:   s.settle,
		Connect: s.connect,
		Hello:   func(ctx context.Context) error { return s.say(ctx, s.script.first) },
		Flood:   s.flood,
		Again:   func(ctx context.Context) error { return s.say(ctx, s.script.second) },
		Drain:   s.drain,
		HangUp:  s.hangUp,
		Quiet:   s.keepQuiet,
		Stop:    s.interrupt,
	}
	var take Take
	var logged []int // the log's length at each mark
	for i, act := range acts {
		progress(i)
		log, err := s.logSince(0)
		if err != nil {
			return Take{}, err
		}
		take.Marks, logged = append(take.Marks, time.Now()), append(logged, len(log))
		if err := act(ctx); err != nil {
			err = cmp.Or(ctx.Err(), err) // an interruption also stops the server, which is no fault of its own
			return Take{}, fmt.Errorf("%s, act %d (%s): %w", s.Name, i+1, Acts[i], err)
		}
	}
	log, err := os.ReadFile(s.log)
	take.Calls = strace.Parse(string(log))
	take.correctEnds(logged)
	return take, err
}

// correctEnds goes by the order of the log, which is surer than strace's times:
// a call that was not all there when an act began ended in that act or later.
func (take Take) correctEnds(logged []int) {
	for i := range take.Calls {
		for act, length := range logged {
			if c := &take.Calls[i]; c.Logged > length {
				c.EndsAfter(take.Marks[act])
			}
		}
	}
}

func (s *stage) strike() {
	s.server.Stop()
	for _, conn := range s.conns {
		conn.Close()
	}
}

func (s *stage) connect(ctx context.Context) error {
	return s.atOnce(ctx, func() error {
		for i := range Clients {
			var dialer net.Dialer
			if i == 0 {
				dialer.Control = narrowLink
			}
			conn, err := dialer.DialContext(ctx, "tcp", s.server.Addr)
			if err != nil {
				return err
			}
			context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
			s.conns = append(s.conns, conn.(*net.TCPConn))
		}
		s.alice, s.bob = s.conns[0], s.conns[1]
		return nil
	})
}

func (s *stage) say(ctx context.Context, line exchange) error {
	if _, err := io.WriteString(s.bob, line.request); err != nil {
		return err
	}
	if s.blocks() {
		s.owedToBob += line.reply // no reply will come until Alice leaves
	} else if err := expect(s.bob, line.reply); err != nil {
		return err
	}
	return s.settle(ctx)
}

func (s *stage) flood(ctx context.Context) error {
	from, err := s.logSince(0)
	if err != nil {
		return err
	}
	err = s.atOnce(ctx, func() error {
		if _, err := io.WriteString(s.alice, s.script.bulk.request); err != nil {
			return err
		}
		raw, err := s.alice.SyscallConn()
		if err != nil {
			return err
		}
		return s.until(ctx, 1, func() (bool, error) { return allSent(raw) })
	})
	if err != nil {
		return err
	}
	log, err := s.logSince(len(from))
	for _, c := range strace.Parse(log) {
		// Standard output aside, Alice is all that the server has written to.
		if strings.HasPrefix(c.Name, "write") && c.FD() > 2 && c.Result > 0 {
			s.sent += c.Result
		}
	}
	return err
}

func (s *stage) drain(ctx context.Context) error {
	reply := s.script.bulk.reply
	// A pause would cut a blocking write short, so step 01 gets none.
	if !s.blocks() {
		head := reply[:min(s.sent, len(reply))]
		reply = reply[len(head):]
		if err := s.atOnce(ctx, func() error { return expect(s.alice, head) }); err != nil {
			return err
		}
	}
	if err := expect(s.alice, reply); err != nil {
		return err
	}
	return s.settle(ctx)
}

func (s *stage) hangUp(ctx context.Context) error {
	if err := s.alice.CloseWrite(); err != nil {
		return err
	}
	if extra, err := io.ReadAll(s.alice); err != nil {
		return err
	} else if len(extra) > 0 {
		return fmt.Errorf("the reply was %d bytes too long", len(extra))
	}
	if err := expect(s.bob, s.owedToBob); err != nil {
		return err
	}
	return s.settle(ctx)
}

func (s *stage) keepQuiet(ctx context.Context) error {
	select {
	case <-time.After(max(time.Until(s.began.Add(quietUntil)), time.Second)):
		return s.settle(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *stage) interrupt(ctx context.Context) error {
	s.server.Signal(syscall.SIGINT)
	select {
	case <-s.server.Done(): // strace shares the server's output, so it has finished too
		return nil
	case <-ctx.Done():
		return errors.New("the server did not stop")
	}
}

func expect(conn net.Conn, want string) error {
	got := make([]byte, len(want))
	if n, err := io.ReadFull(conn, got); err != nil {
		return fmt.Errorf("got %d bytes of a reply of %d: %w", n, len(want), err)
	}
	if string(got) != want {
		return fmt.Errorf("got the reply %.40q, not %.40q", got, want)
	}
	return nil
}
