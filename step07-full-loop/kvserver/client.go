package kvserver

import (
	"sync"
	"time"

	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/resp"
)

// A client is all that an idle connection costs. Whatever is needed only while
// something is going on belongs in the session.
type client struct {
	fd         int
	id         int64
	lastActive time.Duration // the server's uptime when bytes last moved
	resp3      bool
	phase      phase
	*session   // nil when idle; attend provides one
}

// A phase is how far a connection has got towards closing.
type phase uint8

const (
	open      phase = iota
	draining        // it gets no new requests, but is owed replies
	lingering       // it has had them all; we wait for it to hang up
	closed
)

type session struct {
	in         resp.Buffer   // received, but not yet run
	unfinished int           // bytes at the front of in that are known to be less than a request
	progress   resp.Progress // through a long request
	growing    bool          // see growElsewhere
	sawEOF     bool

	out       resp.Writer
	stalled   bool // replies are left over, and the loop is watching for room
	deaf      bool // replies can no longer reach it, so they are thrown away
	isPending bool // the client is in server.pending

	name     string       // from CLIENT SETNAME, which few clients use
	tx       *transaction // between MULTI and EXEC
	wait     *wait        // in BLPOP or BRPOP
	channels places       // subscribed to
	timer    *ae.Timer    // from dismiss or hangUp
}

var sessions = sync.Pool{New: func() any { return new(session) }}

// attend gives c a session, if it has none, and a place in the list that
// beforeSleep works through. Call it before doing anything to a client.
func (s *server) attend(c *client) {
	if c.session == nil {
		c.session = sessions.Get().(*session)
		c.out.RESP3, c.out.Limit = c.resp3, s.config.MaxOutput
	}
	if !c.isPending {
		c.isPending = true
		s.pending = append(s.pending, c)
	}
}

func (c *client) releaseSession() {
	c.out.Reset()
	*c.session = session{}
	sessions.Put(c.session)
	c.session = nil
}

// isIdle reports whether the session holds nothing worth keeping.
func (c *client) isIdle() bool {
	return c.in.Len()+c.progress.Len()+c.out.Len() == 0 && c.name == "" && c.tx == nil && !c.isListening()
}

// isListening reports whether c is silent because it is waiting for others.
func (c *client) isListening() bool {
	return c.session != nil && (c.wait != nil || len(c.channels) > 0)
}

// pauseOutput is the footprint of unsent output that stops a client's requests from being run.
// They are still read: a client may write a whole pipeline before it reads
// anything, and if we stopped reading too, each side would wait for the other.
const pauseOutput = 128 << 10

// canRun reports whether c's next request may run.
func (c *client) canRun() bool {
	// A pause saves nothing once the waiting requests outweigh the replies. And others
	// fill a subscriber's output, so a pause would only stop it from leaving.
	paused := (c.out.Footprint() >= max(pauseOutput, c.in.Len()) || c.out.Len() >= c.out.Limit/2) && len(c.channels) == 0
	return !paused && c.wait == nil && !c.growing && !c.out.Overflowed()
}

// hasBacklog reports whether c.in may hold a whole request.
func (c *client) hasBacklog() bool { return c.in.Len() > c.unfinished }

func (c *client) hasWork() bool { return c.phase != closed && c.hasBacklog() && c.canRun() }
