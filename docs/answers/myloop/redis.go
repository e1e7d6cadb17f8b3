package main

import (
	"errors"
	"fmt"
	"strings"
)

const (
	pauseAt  = 64 << 10  // a client that is owed this much has its requests held back
	maxInput = 256 << 20 // and one that has this much held back is ended
)

func (c *client) takeRequests(data []byte) {
	c.input = append(c.input, data...)
	c.runRequests()
	if len(c.input) > maxInput {
		c.reply("-ERR too many requests are waiting")
		c.end()
	}
}

// runRequests leaves in c.input whatever cannot run yet.
func (c *client) runRequests() {
	for len(c.input) > 0 && len(c.owed) < pauseAt && c.wait == nil {
		words, rest, err := parse(c.input)
		if errors.Is(err, errIncomplete) {
			return
		} else if err != nil {
			c.reply("-ERR Protocol error: " + err.Error())
			c.end() // nothing says where the next request starts
			return
		}
		if c.input = rest; len(rest) == 0 {
			c.input = nil // a quiet client holds no memory
		}
		c.execute(words)
	}
}

func (c *client) execute(words [][]byte) {
	if len(words) == 0 {
		return // a blank line
	}
	name, args := strings.ToLower(string(words[0])), words[1:]
	switch n := len(args); {
	case name == "ping" && n == 0:
		c.reply("+PONG")
	case name == "echo" && n == 1:
		c.replyString(string(args[0]))
	case name == "set" && (n == 2 || n == 4):
		set(c, args)
	case name == "get" && n == 1:
		get(c, string(args[0]))
	case name == "del" && n == 1:
		del(c, string(args[0]))
	case name == "dbsize" && n == 0:
		c.replyNumber(len(c.server.db.values) + len(c.server.db.lists))
	case name == "rpush" && n >= 2:
		rpush(c, string(args[0]), args[1:])
	case name == "blpop" && n == 2:
		blpop(c, string(args[0]), string(args[1]))
	case name == "post", name == "host:":
		c.end() // a web page is sending HTTP, whose body must not run as commands
	default: // %q keeps the reply on one line, whatever the name holds
		c.reply(fmt.Sprintf("-ERR unknown command %.40q, or wrong number of arguments", name))
	}
}
