package kvserver

import (
	"slices"
	"strings"
)

// askedAbout returns the commands named after the subcommand, with nil for an
// unknown one, or all of them if none is named.
func (call *Call) askedAbout() []*Command {
	if len(call.Args) <= 2 {
		return call.server.commands.all()
	}
	var commands []*Command
	for _, name := range call.Args[2:] {
		commands = append(commands, call.server.commands.find(name))
	}
	return commands
}

func commandCount(call *Call) error {
	call.Reply.Int(int64(len(call.server.commands.all())))
	return nil
}

func commandInfo(call *Call) error {
	call.replyCommandInfo(call.askedAbout())
	return nil
}

// replyCommandInfo gives names and arities. The other fields serve clusters and
// access control, and are left empty.
func (call *Call) replyCommandInfo(commands []*Command) {
	reply := call.Reply
	reply.Array(len(commands))
	for _, command := range commands {
		if command == nil {
			reply.Null()
			continue
		}
		reply.Array(10)
		reply.BulkString(command.Name)
		reply.Int(int64(command.Arity))
		reply.Array(0) // flags
		for range 3 {
			reply.Int(0) // first key, last key, step
		}
		for range 3 {
			reply.Array(0) // categories, tips, key specifications
		}
		call.replyCommandInfo(command.subcommands)
	}
}

// commandDocs is where redis-cli gets the hints that it shows as you type.
func commandDocs(call *Call) error {
	call.replyCommandDocs(slices.DeleteFunc(call.askedAbout(), func(c *Command) bool { return c == nil }))
	return nil
}

func (call *Call) replyCommandDocs(commands []*Command) {
	reply := call.Reply
	reply.Map(len(commands))
	for _, command := range commands {
		reply.BulkString(command.Name)
		reply.Map(4)
		call.replyStrings("summary", "See docs/server-reference.md.", "group", "generic", "arguments")
		words := strings.Fields(command.Usage)
		reply.Array(len(words))
		for _, word := range words {
			reply.Map(2)
			call.replyStrings("name", word, "type", "string")
		}
		reply.BulkString("subcommands")
		call.replyCommandDocs(command.subcommands)
	}
}

// help lists the subcommands of the command that it is one of.
func help(call *Call) error {
	siblings := call.server.commands.find(call.Args[0]).subcommands
	call.Reply.Array(len(siblings))
	for _, command := range siblings {
		name := strings.ToUpper(strings.ReplaceAll(command.Name, "|", " "))
		call.Reply.Status(strings.TrimSpace(name + " " + command.Usage))
	}
	return nil
}
