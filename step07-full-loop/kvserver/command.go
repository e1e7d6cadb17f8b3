package kvserver

import (
	"fmt"
	"slices"
	"strings"

	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

// A Command is a row of the command table.
type Command struct {
	// Name is matched in any case. "client|id" is subcommand ID of CLIENT.
	Name string
	// Arity is the number of arguments, the name included; -n means n or more.
	Arity int
	// Usage is the arguments as redis-cli should hint them: "key [count]".
	Usage string
	// Run either writes one reply, or returns an error and writes nothing.
	// It runs on the loop, so it needs no lock and must not block.
	Run func(call *Call) error

	neverQueued     bool // runs at once, even after MULTI
	whileSubscribed bool // a RESP2 subscriber may use it
	subcommands     []*Command
}

// A Call is one run of a command. It and its Args are reused for the next, so copy
// whatever you keep. The Store does that for you.
type Call struct {
	Args  [][]byte // Args[0] is the command's name
	Store *store.Store
	Reply *resp.Writer

	server  *server
	client  *client
	command *Command
}

// A table finds commands by name. A map would need the name lowered and hashed
// first; comparing the few names that share an initial is quicker.
type table [32][]*Command // by initial

// initial is the same for a letter in either case.
func initial(char byte) byte { return char % 32 }

func newTable(rows []Command) *table {
	t := new(table)
	for _, row := range rows {
		row.Name = strings.ToLower(row.Name)
		name, _, isSub := strings.Cut(row.Name, "|")
		siblings := &t[initial(row.Name[0])]
		if isSub {
			if t.find([]byte(name)) == nil {
				*siblings = append(*siblings, &Command{Name: name, Arity: -2})
			}
			siblings = &t.find([]byte(name)).subcommands
		}
		*siblings = slices.DeleteFunc(*siblings, func(old *Command) bool { return old.Name == row.Name })
		*siblings = append(*siblings, &row)
	}
	return t
}

func (t *table) all() []*Command { return slices.Concat(t[:]...) }

func (t *table) find(name []byte) *Command {
	if len(name) == 0 {
		return nil
	}
	for _, command := range t[initial(name[0])] {
		if resp.IsWord(name, command.Name) {
			return command
		}
	}
	return nil
}

// lookup returns the command that args ask for, if they are the right number.
func (t *table) lookup(args [][]byte) (*Command, error) {
	command := t.find(args[0])
	if command == nil {
		return nil, unknownCommand(args)
	}
	if command.subcommands != nil && len(args) > 1 {
		i := slices.IndexFunc(command.subcommands, func(sub *Command) bool {
			return resp.IsWord(args[1], sub.Name[len(command.Name)+1:])
		})
		if i < 0 {
			return nil, errorf("unknown subcommand '%s'. Try %s HELP.",
				excerpt(args[1], maxExcerpt), strings.ToUpper(command.Name))
		}
		command = command.subcommands[i]
	}
	if command.Arity > 0 && len(args) != command.Arity || len(args) < -command.Arity {
		return nil, command.wrongArity()
	}
	return command, nil
}

func (c *Command) wrongArity() error {
	return errorf("wrong number of arguments for '%s' command", c.Name)
}

func unknownCommand(args [][]byte) error {
	name := excerpt(args[0], maxExcerpt)
	if len(args) == 1 {
		return errorf("unknown command '%s'", name)
	}
	var quoted []byte
	for i := 1; i < len(args) && len(quoted) < maxExcerpt; i++ {
		quoted = fmt.Appendf(quoted, "'%s' ", excerpt(args[i], maxExcerpt-len(quoted)))
	}
	return errorf("unknown command '%s', with args beginning with: %s", name, quoted)
}
