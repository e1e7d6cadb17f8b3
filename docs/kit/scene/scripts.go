package scene

import (
	"fmt"
	"io"
	"log"
	"slices"
	"time"
)

// A script is what the clients do in one scene. When it ends, those that are
// left collect their replies and go.
type script struct {
	name  string
	suits func(Server) bool // nil if it suits every server
	play  func(*stage)
}

func concurrent(s Server) bool { return !s.OneAtATime }

var scripts = []script{
	{"a client talks, pauses and leaves", nil, pause},
	{"writes are cut short", nil, shortWrites},
	{"a client stops reading for a while", nil, slowReader},
	{"a signal interrupts the wait", nil, signals},
	{"a client resets just before it is read", nil, lateReset},
	{"many clients speak, and then only one", concurrent, chorus},
	{"a descriptor's number is reused in one turn", concurrent, reuse},
	{"the descriptor table is full", concurrent, fullTable},
	{"only a silent client is timed out", func(s Server) bool { return s.Idle > 0 }, timeOut},
	{"the server is stopped while it is busy", func(s Server) bool { return s.ServeUntil != nil }, stop},
	{"anything may happen", concurrent, improvise},
}

// served returns a new client that has had one reply.
func (s *stage) served() *client {
	c := s.connect().send(1)
	s.settle()
	return c
}

func pause(s *stage) {
	alice := s.served()
	if s.Idle > 0 {
		s.wait(s.Idle / 2)
	} else {
		s.wait(time.Hour)
	}
	alice.send(1)
	s.settle()
	alice.leave()
}

func shortWrites(s *stage) {
	alice := s.connect()
	alice.cutWrites()
	alice.send(3 * s.buffer)
}

func (c *client) cutWrites() {
	c.mostPerWrite = c.s.buffer/8 + c.s.random.IntN(c.s.buffer/2)
	c.s.note("a write to %s now takes at most %d bytes", c.Name, c.mostPerWrite)
}

func slowReader(s *stage) {
	alice := s.connect().stall()
	s.settle()
	if !s.OneAtATime {
		s.served()
	}
	alice.resume()
	s.settle()
	alice.stall().finish()
	s.settle()
}

func signals(s *stage) {
	s.signal()
	alice := s.served()
	s.signal()
	alice.stall()
	s.settle()
	s.signal()
}

func (s *stage) signal() {
	s.note("a signal arrives")
	s.k.Interrupt()
	s.pass(0)
}

func lateReset(s *stage) {
	s.served().send(1).doomed = true
	s.settle()
	s.connect().reset() // this one has not even been accepted
	s.served()
}

// chorus leaves old events in the server's array, behind the one that is new.
func chorus(s *stage) {
	for range 3 + s.random.IntN(4) {
		s.connect()
	}
	s.settle()
	for _, c := range s.clients {
		c.send(1)
	}
	s.settle()
	for _, c := range s.clients {
		c.send(1)
		s.settle()
	}
}

// reuse has one wait report both that a client has gone and that another has come.
func reuse(s *stage) {
	alice, bob := s.connect().stall(), s.served()
	alice.reset()
	carol := s.connect().send(1)
	s.settle()
	s.connect()
	bob.send(1).reset()
	carol.send(1)
	s.settle()
}

func fullTable(s *stage) {
	alice := s.served()
	s.crowdIn()
	alice.send(1)
	s.served()
}

// crowdIn has more clients connect than there are descriptors for.
func (s *stage) crowdIn() {
	log.SetOutput(io.Discard) // the server will complain, and rightly
	open, usual, room := s.k.State().Descriptors, s.k.Limit(), s.random.IntN(3)
	limit := open[len(open)-1].FD + 1 + room
	s.note("the table now ends at descriptor %d", limit-1)
	s.k.SetLimit(limit)
	for range room + 2 {
		s.connect().send(1).expendable = true
	}
	s.settle()
	s.note("the table has room again")
	s.k.SetLimit(usual)
	for _, c := range s.clients {
		c.expendable = false
	}
}

func timeOut(s *stage) {
	alice := s.served()
	s.served().leave() // Bob's timer must not close Carol, who gets his number
	s.settle()
	carol := s.served()
	if s.random.IntN(2) == 0 {
		alice.stall()
		s.settle()
	}
	for range 6 {
		s.wait(s.Idle/3 + time.Duration(s.random.Int64N(int64(s.Idle/2))))
		alice.expendable = true
		carol.send(1)
		s.settle()
	}
	if !alice.Dropped() {
		s.fail("Alice is closed after "+s.Idle.String()+" of silence", "her timer was lost or put off", "she is still connected")
	}
	alice.leave()
}

func stop(s *stage) {
	s.connect().stall()
	s.mingle(10)
	s.settle()
	s.note("the server is asked to stop")
	s.stopping = true
	s.stop()
	owed := make([]int, len(s.clients)) // in all, to each that reads from now on
	for i, c := range s.clients {
		if c.expendable = true; c.gone || c.doomed || c.deaf && s.random.IntN(3) == 0 {
			continue
		}
		if owed[i] = c.told; s.Talk == nil {
			owed[i] = c.heard
		}
		c.resume()
	}
	s.settle()
	for i, c := range s.clients {
		if c.received < owed[i] {
			s.fail(fmt.Sprintf("%s gets the %d bytes that were owed at the stop", c.Name, owed[i]),
				"a socket is closed with input unread, which resets it", "%d came", c.received)
		}
	}
	if s.wait(time.Minute); !s.returned || len(s.open) > 0 {
		s.fail("the server closes every client, and returns", "it waits for a client without a deadline",
			"a minute later, %d are open", len(s.open))
	}
}

func improvise(s *stage) { s.mingle(40) }

// mingle does things at random, often several before the server's next turn.
func (s *stage) mingle(moves int) {
	for range moves {
		talking := slices.DeleteFunc(slices.Clone(s.clients), func(c *client) bool { return c.gone || c.finishing })
		if len(talking) == 0 || s.random.IntN(2*len(talking)+2) == 0 {
			s.connect().eager = s.random.IntN(3) == 0
		} else {
			s.move(talking[s.random.IntN(len(talking))])
		}
		switch s.random.IntN(4) {
		case 0:
			s.settle()
		case 1:
			s.pass(0) // the server has a turn, but the clients do not answer it yet
		}
	}
}

func (s *stage) move(c *client) {
	switch s.random.IntN(16) {
	case 0:
		c.stall()
	case 1, 2:
		c.resume()
	case 3:
		c.finish()
	case 4:
		c.leave()
	case 5:
		c.reset()
	case 6:
		c.send(1).doomed = true
	case 7:
		c.cutWrites()
	case 8:
		s.signal()
	case 9:
		s.settle() // whoever is queued already has a right to be served
		s.crowdIn()
	case 10:
		s.wait(time.Duration(s.random.IntN(300)) * time.Millisecond)
	case 11:
		c.send(s.buffer * s.random.IntN(24))
	default:
		c.send(1 + s.random.IntN(s.buffer))
	}
}
