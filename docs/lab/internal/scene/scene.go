// Package scene plays one short script against a server that runs under strace.
// The script is the same for every server, so that their traces can be compared.
package scene

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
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
	// patience is for any one act.
	patience = 5 * time.Second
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
	blocks     bool // it waits on one socket at a time, as step 01 does
	owedToBob  string
	sent       int // how much of Alice's reply the kernel took at first
}

// Play performs the scene once, and checks every reply. It keeps its files in
// dir, and tells progress the number of each act as it begins. If an act
// fails, the take holds the calls up to then.
func Play(ctx context.Context, subject Subject, dir string, progress func(act int)) (Take, error) {
	s := &stage{Subject: subject, log: filepath.Join(dir, subject.Name+".strace")}
	var err error
	if s.server, err = subject.start(ctx, dir, s.log); err != nil {
		return Take{}, err
	}
	defer s.strike()
	s.began = time.Now()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stuck := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server had not done its part after %v", patience)) })
	defer stuck.Stop()

	acts := []func(context.Context) error{
		Start:   s.begin,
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
	var failure error
	var logged []int // the log's length at each mark
	for i, act := range acts {
		progress(i)
		stuck.Reset(patience)
		log, err := s.logSince(0)
		if err != nil {
			return Take{}, err
		}
		take.Marks, logged = append(take.Marks, time.Now()), append(logged, len(log))
		if err := act(ctx); err != nil {
			err = cmp.Or(context.Cause(ctx), err) // an interruption also stops the server, which is no fault of its own
			failure = fmt.Errorf("act %d (%s): %w", i+1, Acts[i], err)
			_ = s.settle(ctx) // a wrong reply can arrive before strace has logged its write
			break
		}
	}
	log, err := os.ReadFile(s.log)
	take.Calls = strace.Parse(string(log))
	take.correctEnds(logged)
	return take, cmp.Or(failure, err)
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
