package kvserver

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
	for place := queue.Front(); place != nil; place = place.Next() {
		c := place.Value.(*client)
		s.attend(c)
		out := &c.out
		if c == call.client { // it must not land in the middle of EXEC's reply
			out = &s.ownMessages
			out.RESP3 = c.resp3
		}
		out.Push(3)
		out.BulkString("message")
		out.Bulk(channel)
		out.Bulk(message)
	}
	s.budget -= queue.Len() * (1 + len(message)/256) // copying is quicker than parsing
	call.Reply.Int(int64(queue.Len()))
	return nil
}
