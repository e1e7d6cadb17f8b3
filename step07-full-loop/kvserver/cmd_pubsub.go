package kvserver

import (
	"container/list"

	"eventloop/step07-full-loop/resp"
)

func subscribe(call *Call) error {
	c := call.client
	if c.channels == nil {
		c.channels = places{}
	}
	for _, channel := range call.Args[1:] {
		call.server.subscribers.join(c, string(channel), c.channels)
		call.confirm("subscribe", channel, true)
	}
	return nil
}

func unsubscribe(call *Call) error {
	c, channels := call.client, call.Args[1:]
	if len(channels) == 0 {
		channels = make([][]byte, 0, len(c.channels))
		for name := range c.channels {
			channels = append(channels, []byte(name))
		}
	}
	if len(channels) == 0 {
		call.confirm("unsubscribe", nil, false)
	}
	for _, channel := range channels {
		call.server.subscribers.leave(string(channel), c.channels)
		call.confirm("unsubscribe", channel, true)
	}
	return nil
}

// confirm reports a change of subscriptions, and sets the output limit to suit.
// A client's own replies can be held back by pausing it, but not a subscriber's
// messages, short of holding up the publisher. So it gets a lower limit.
func (call *Call) confirm(change string, channel []byte, named bool) {
	count := len(call.client.channels)
	call.Reply.Limit = call.server.config.MaxOutput
	if count > 0 {
		call.Reply.Limit = call.server.config.MaxSubscriberOutput
	}
	call.Reply.Push(3)
	call.Reply.BulkString(change)
	call.replyValue(channel, named)
	call.Reply.Int(int64(count))
}

// publish only queues the message for each subscriber. The writes come before
// the loop sleeps, so a subscriber that does not read delays nobody.
func publish(call *Call) error {
	s, channel, message := call.server, call.Args[1], call.Args[2]
	queue := s.subscribers[string(channel)]
	if queue == nil {
		call.Reply.Int(0)
		return nil
	}
	share := s.feed.follow(queue, len(channel)+len(message)) && len(message) < resp.Large
	var shared [2][]byte // the message in RESP2 and in RESP3
	for place := queue.Front(); place != nil; place = place.Next() {
		c := place.Value.(*client)
		s.attend(c)
		switch {
		case c == call.client: // it must not land in the middle of EXEC's reply
			s.ownMessages.RESP3 = c.resp3
			writeMessage(&s.ownMessages, channel, message)
		case !c.stalled || !share:
			writeMessage(&c.out, channel, message)
		default:
			i := c.version() - 2
			if shared[i] == nil {
				shared[i] = s.feed.add(i, channel, message)
			}
			if c.out.Fits(len(shared[i])) {
				c.out.Share(shared[i])
			}
		}
	}
	s.budget -= queue.Len() * (1 + min(len(message), resp.Large)/256) // copying is quicker than parsing
	call.Reply.Int(int64(queue.Len()))
	return nil
}

func writeMessage(out *resp.Writer, channel, message []byte) {
	out.Push(3)
	out.BulkString("message")
	out.BulkShared(channel)
	out.BulkShared(message)
}

// A feed holds the one copy of short messages that slow subscribers share. It puts
// those of one channel side by side, so a run of them is one block of a reply list.
type feed struct {
	audience *list.List // the channel's subscribers
	run      int        // about how many bytes they have been sent in a row
	blocks   [2][]byte  // in RESP2 and in RESP3
}

// follow notes a message, and reports whether its run is long enough to share.
// Copying a short run costs less than a block in each reply list.
func (f *feed) follow(audience *list.List, size int) bool {
	const framing, shortRun = 32, 1 << 10
	if f.audience != audience {
		*f = feed{audience: audience}
	}
	f.run += framing + size
	return f.run > shortRun
}

func (f *feed) add(i int64, channel, message []byte) []byte {
	out, block := resp.Writer{RESP3: i == 1}, f.blocks[i]
	defer out.Reset()
	writeMessage(&out, channel, message)
	if cap(block)-len(block) < out.Len() {
		block = make([]byte, 0, out.Len()*(1+min(2*len(block), 64<<10)/out.Len()))
	}
	f.blocks[i] = append(block, out.Bytes()...)
	return f.blocks[i][len(block):]
}
