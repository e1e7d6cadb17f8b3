package kvserver

import (
	"slices"

	"eventloop/step07-full-loop/resp"
)

// redisVersion is what clients go by when they choose which commands to send.
const redisVersion = "7.2.0"

const (
	errProtocolSyntax  resp.Error = "ERR Protocol version is not an integer or out of range"
	errProtocolVersion resp.Error = "NOPROTO unsupported protocol version"
	errNoSuchUser      resp.Error = "WRONGPASS invalid username-password pair or user is disabled."
	errClientName      resp.Error = "ERR Client names cannot contain spaces, newlines or special characters."
	errDBIndex         resp.Error = "ERR DB index is out of range"
)

func ping(call *Call) error {
	switch {
	case len(call.Args) > 2:
		return call.command.wrongArity()
	case len(call.client.channels) > 0 && !call.client.resp3: // shaped like a message
		call.Reply.Array(2)
		call.Reply.BulkString("pong")
		call.Reply.Bulk(slices.Concat(call.Args[1:]...))
	case len(call.Args) == 2:
		call.Reply.BulkShared(call.Args[1])
	default:
		call.Reply.Status("PONG")
	}
	return nil
}

func echo(call *Call) error {
	call.Reply.BulkShared(call.Args[1])
	return nil
}

func quit(call *Call) error {
	call.Reply.OK()
	return errHangUp
}

func selectDB(call *Call) error {
	index, err := resp.ParseInt(call.Args[1])
	if err != nil {
		return err
	} else if index != 0 {
		return errDBIndex
	}
	call.Reply.OK()
	return nil
}

func hello(call *Call) error {
	c, reply := call.client, call.Reply
	if len(call.Args) > 1 {
		version, err := resp.ParseInt(call.Args[1])
		if err != nil {
			return errProtocolSyntax
		} else if version != 2 && version != 3 {
			return errProtocolVersion
		}
		if err := c.applyHelloOptions(call.Args[2:]); err != nil {
			return err
		}
		c.resp3, reply.RESP3 = version == 3, version == 3
	}
	reply.Map(7)
	call.replyStrings("server", "redis", "version", redisVersion, "proto")
	reply.Int(c.version())
	reply.BulkString("id")
	reply.Int(c.id)
	call.replyStrings("mode", "standalone", "role", "master", "modules")
	reply.Array(0)
	return nil
}

func (c *client) version() int64 {
	if c.resp3 {
		return 3
	}
	return 2
}

func (call *Call) replyStrings(texts ...string) {
	for _, text := range texts {
		call.Reply.BulkString(text)
	}
}

// applyHelloOptions treats AUTH as a Redis with no password does: there is one
// user, "default", and any password will do.
func (c *client) applyHelloOptions(args [][]byte) error {
	user, name := "default", c.name
	for len(args) > 0 {
		switch {
		case resp.IsWord(args[0], "auth") && len(args) >= 3:
			user, args = string(args[1]), args[3:]
		case resp.IsWord(args[0], "setname") && len(args) >= 2:
			if !isPrintable(args[1]) {
				return errClientName
			}
			name, args = string(args[1]), args[2:]
		default:
			return errorf("Syntax error in HELLO option '%s'", excerpt(args[0], maxExcerpt))
		}
	}
	if user != "default" {
		return errNoSuchUser
	}
	c.name = name
	return nil
}

func clientID(call *Call) error {
	call.Reply.Int(call.client.id)
	return nil
}

func clientGetName(call *Call) error {
	call.replyValue([]byte(call.client.name), call.client.name != "")
	return nil
}

func clientSetName(call *Call) error {
	if !isPrintable(call.Args[2]) {
		return errClientName
	}
	call.client.name = string(call.Args[2])
	call.Reply.OK()
	return nil
}

// clientSetInfo is how a library gives its name and version as it connects.
// No command here would show them, so they are checked but not kept.
func clientSetInfo(call *Call) error {
	attribute := call.Args[2]
	if !resp.IsWord(attribute, "lib-name") && !resp.IsWord(attribute, "lib-ver") {
		return errorf("Unrecognized option '%s'", excerpt(attribute, maxExcerpt))
	} else if !isPrintable(call.Args[3]) {
		return errorf("%s cannot contain spaces, newlines or special characters.", attribute)
	}
	call.Reply.OK()
	return nil
}

func isPrintable(name []byte) bool {
	return !slices.ContainsFunc(name, func(char byte) bool { return char < '!' || char > '~' })
}
