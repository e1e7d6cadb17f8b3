package kvserver

import (
	"bytes"
	"errors"
	"fmt"

	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

// A client runs until it has spent its share of the turn, a millisecond or so.
// Reading the clock for each request would be too slow, so work is counted in
// rough units: a byte of a request, a byte that the store moves, or a subscriber visited.
const (
	turnShare   = 128 << 10
	requestCost = 8 // on top of its bytes, and again for each argument
)

const errWrongType resp.Error = "WRONGTYPE Operation against a key holding the wrong kind of value"

// errHangUp is how a command says that the rest of the input must not be run.
var errHangUp = errors.New("hang up")

// run executes the requests in input for as long as c may, and returns how many
// bytes it has finished with.
func (s *server) run(c *client, input []byte) (used int) {
	s.call.client, s.call.Reply = c, &c.out
	s.budget, c.unfinished = turnShare, 0
	s.parser.Forget()
	for used < len(input) && s.budget > 0 && c.canRun() {
		args, size, err := s.parser.Parse(input[used:], &c.progress)
		if err != nil {
			c.out.Error(replyFor(err))
		} else if size == 0 { // the rest has yet to arrive
			c.unfinished = len(input) - used
			break
		} else if len(args) > 0 {
			err = s.execute(c, args)
		} else if c.progress.Need() > hugeArgument {
			s.growElsewhere(c)
		}
		if err != nil {
			s.endInput(c)
			s.forgetRequests(c)
			return len(input)
		}
		used += size
		s.budget -= requestCost + size
	}
	return used
}

// execute runs, queues or refuses one request. It returns errHangUp or nil.
func (s *server) execute(c *client, args [][]byte) error {
	command, err := s.commands.lookup(args)
	if err == nil && len(c.channels) > 0 && !c.resp3 && !command.whileSubscribed {
		// In RESP2 a client could not tell the reply from a message.
		err = errorf("Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / "+
			"PING / QUIT / RESET are allowed in this context", command.Name)
	}
	switch {
	case err != nil:
		return s.reject(c, args, err)
	case c.tx != nil && !command.neverQueued:
		c.tx.enqueue(args)
		c.out.Status("QUEUED")
		return nil
	}
	err = s.invoke(command, args)
	if s.ownMessages.Len() > 0 {
		c.out.Take(&s.ownMessages)
	}
	if len(s.readyKeys) > 0 {
		s.serveWaiters()
	}
	return err
}

// invoke calls a command's function. It returns errHangUp or nil.
func (s *server) invoke(command *Command, args [][]byte) error {
	s.call.command, s.call.Args = command, args
	err := command.Run(&s.call)
	s.call.Args = nil // they may be large
	s.stats.commands++
	s.budget -= requestCost*len(args) + s.store.Moved()
	if err == nil || errors.Is(err, errHangUp) {
		return err
	}
	s.call.Reply.Error(replyFor(err))
	return nil
}

// reject answers a request that cannot be run. It returns errHangUp or nil.
func (s *server) reject(c *client, args [][]byte, why error) error {
	reply := replyFor(why)
	switch name := args[0]; {
	case resp.IsWord(name, "post"), resp.IsWord(name, "host:"):
		// Any web page can make a browser send HTTP to this port, and the lines
		// of its body would run as inline commands.
		return errHangUp
	case resp.IsWord(name, "exec"):
		c.tx = nil
		reply = "EXECABORT Transaction discarded because of: " + reply[len("ERR "):]
	case c.tx != nil:
		c.tx.failed = true
	}
	c.out.Error(reply)
	return nil
}

func replyFor(err error) resp.Error {
	if reply, ok := errors.AsType[resp.Error](err); ok {
		return reply
	} else if errors.Is(err, store.ErrWrongType) {
		return errWrongType
	}
	return resp.Error("ERR " + err.Error())
}

func errorf(format string, args ...any) error {
	return resp.Error("ERR " + fmt.Sprintf(format, args...))
}

// maxExcerpt is the most of a client's own text that an error quotes.
const maxExcerpt = 128

// excerpt shortens arg as Redis does, which being C also stops at a zero byte.
func excerpt(arg []byte, limit int) []byte {
	arg, _, _ = bytes.Cut(arg[:min(len(arg), limit)], []byte{0})
	return arg
}
