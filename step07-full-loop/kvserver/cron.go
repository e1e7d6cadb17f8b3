package kvserver

import (
	"time"

	"eventloop/step07-full-loop/ae"
)

// sweepTime is the budget of one expiry cycle, and so about the longest that a
// client waits for one, however many keys expire at once.
const sweepTime = time.Millisecond

// serverCron does the chores that no client asks for, Hz times a second.
func (s *server) serverCron() {
	s.readClock()
	if !s.sweeping {
		s.expireCycle()
	}
	if s.config.IdleTimeout > 0 {
		s.closeIdleClients()
	}
	s.parser.Trim()
	s.txParser.Trim()
	s.call.Args = nil
}

// expireCycle frees expired keys until its time is up. No client can see such a
// key, so this is only about memory, and there is no need for a timer per key.
func (s *server) expireCycle() {
	s.sweeping = false
	var seen, removed int
	for start := time.Now(); time.Since(start) < sweepTime; {
		looked, freed := s.store.Sweep()
		if looked == 0 {
			return
		}
		seen, removed = seen+looked, removed+freed
	}
	// Out of time. If the pickings were good, carry on once the clients have had
	// as long; if under one key in a hundred, the next serverCron is soon enough.
	if removed*100 > seen {
		s.sweeping = true
		s.loop.AddTimeEvent(ae.TimeEvent{After: sweepTime, Fire: s.expireCycle})
	}
}

func (s *server) closeIdleClients() {
	for _, c := range s.clients {
		busy := c.session != nil && c.isPending
		if s.uptime-c.lastActive > s.config.IdleTimeout && !busy && !c.isListening() {
			s.close(c)
		}
	}
}
