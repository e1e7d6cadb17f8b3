package kvserver

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

const (
	errTimeoutSyntax   resp.Error = "ERR timeout is not a float or out of range"
	errTimeoutNegative resp.Error = "ERR timeout is negative"
	errTimeoutRange    resp.Error = "ERR timeout is out of range"
)

// A wait is all there is to a blocked client. Its command has returned without
// a reply, and its later requests are kept until a push or the timer gives one.
type wait struct {
	keys   [][]byte
	places places
	end    store.End
	timer  *ae.Timer // nil to wait for ever
}

func blockingPop(end store.End) func(*Call) error {
	return func(call *Call) error {
		last := len(call.Args) - 1
		timeout, err := parseTimeout(call.Args[last], call.Store.Now())
		if err != nil {
			return err
		}
		keys := call.Args[1:last]
		switch {
		case call.server.popFirst(call.client, keys, end):
		case call.client.tx != nil: // nobody could push until the transaction ended
			call.Reply.NullArray()
		case call.client.phase != open:
			return errHangUp
		default:
			call.server.block(call.client, keys, end, timeout)
		}
		return nil
	}
}

// popFirst answers c from the first of keys that exists, and reports whether any does.
func (s *server) popFirst(c *client, keys [][]byte, end store.End) bool {
	for _, key := range keys {
		if value, found, err := s.store.PopShared(key, end); err != nil {
			c.out.Error(replyFor(err))
			return true
		} else if found {
			c.out.Array(2)
			c.out.Bulk(key)
			c.out.BulkShared(value)
			return true
		}
	}
	return false
}

func (s *server) block(c *client, keys [][]byte, end store.End, timeout time.Duration) {
	c.wait = &wait{places: places{}, end: end}
	s.stats.blocked++
	for _, key := range keys {
		c.wait.keys = append(c.wait.keys, bytes.Clone(key))
		s.waiters.join(c, string(key), c.wait.places)
	}
	if timeout > 0 {
		c.wait.timer = s.loop.AddTimeEvent(ae.TimeEvent{After: timeout, Fire: func() {
			s.unblock(c)
			s.attend(c)
			c.out.NullArray()
		}})
	}
}

// unblock ends c's wait, if it has one.
func (s *server) unblock(c *client) {
	if c.wait == nil {
		return
	}
	s.loop.RemoveTimeEvent(c.wait.timer)
	s.waiters.leaveAll(c.wait.places)
	s.stats.blocked--
	c.wait = nil
}

// signal notes that key has been pushed to. Its waiters are served once the
// command is over, so that they never see the middle of a transaction.
func (s *server) signal(key []byte) {
	if s.waiters[string(key)] != nil {
		s.readyKeys = append(s.readyKeys, string(key))
	}
}

// serveWaiters hands out the new elements, to the longest waiter first.
func (s *server) serveWaiters() {
	defer s.chargeSince(time.Now())
	for _, name := range s.readyKeys {
		key := []byte(name)
		for s.waiters[name] != nil && s.store.Type(key) == "list" {
			c := s.waiters[name].Front().Value.(*client)
			s.attend(c)
			// It may have hung up in this very turn, with its event yet to be handled.
			if s.readRest(c); c.out.Overflowed() {
				s.endInput(c)
			} else if c.wait != nil {
				s.popFirst(c, c.wait.keys, c.wait.end)
				s.unblock(c)
			}
		}
	}
	clear(s.readyKeys)
	s.readyKeys = s.readyKeys[:0]
}

// parseTimeout reads seconds, rounding up to a millisecond. Zero means for ever.
func parseTimeout(arg []byte, now int64) (time.Duration, error) {
	text := strings.ToLower(string(arg))
	if strings.Contains(text, "0x") && !strings.Contains(text, "p") {
		text += "p0" // Go requires the exponent that C lets you leave out
	}
	secs, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) || math.IsNaN(secs) || strings.Contains(text, "_") {
		return 0, errTimeoutSyntax
	}
	switch ms := math.Ceil(secs * 1000); {
	case ms < 0:
		return 0, errTimeoutNegative
	case ms >= float64(math.MaxInt64-now):
		return 0, errTimeoutRange
	case ms >= float64(math.MaxInt64/time.Millisecond):
		return 0, nil // more than 292 years, which is too long for a Duration
	default:
		return time.Duration(ms) * time.Millisecond, nil
	}
}
