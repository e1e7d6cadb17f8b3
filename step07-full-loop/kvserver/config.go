package kvserver

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"eventloop/step07-full-loop/resp"
)

// Defaults, and the range of Config.Hz. They are Redis's.
const (
	DefaultMaxClients = 10_000
	DefaultHz         = 10
	MaxHz             = 500
)

// A Config sets a server's limits. A field left at zero gets its default.
type Config struct {
	MaxClients  int           // the next one is refused; 10,000
	IdleTimeout time.Duration // close a client that is silent so long; never
	Hz          int           // runs of serverCron each second; 10

	MaxInline           int // bytes in an inline request; 64 KiB
	MaxBulk             int // bytes in one key or value; 512 MiB
	MaxInput            int // bytes that a client has sent and we have not run; 1 GiB
	MaxOutput           int // bytes that we owe a client; 1 GiB
	MaxSubscriberOutput int // the same, for a subscriber; 32 MiB

	// Commands are extra rows for the command table. One that has the name of a
	// built-in command replaces it.
	Commands []Command
}

func (c Config) withDefaults() Config {
	c.MaxClients = cmp.Or(c.MaxClients, DefaultMaxClients)
	c.Hz = cmp.Or(c.Hz, DefaultHz)
	c.MaxInline = cmp.Or(c.MaxInline, resp.DefaultMaxInline)
	c.MaxBulk = cmp.Or(c.MaxBulk, resp.DefaultMaxBulk)
	c.MaxInput = cmp.Or(c.MaxInput, 1<<30)
	c.MaxOutput = cmp.Or(c.MaxOutput, 1<<30)
	c.MaxSubscriberOutput = cmp.Or(c.MaxSubscriberOutput, 32<<20)
	return c
}

func (c Config) check() error {
	lowest := min(c.MaxClients, c.MaxInline, c.MaxBulk, c.MaxInput, c.MaxOutput, c.MaxSubscriberOutput)
	if lowest < 0 || c.IdleTimeout < 0 {
		return fmt.Errorf("a limit is negative in %+v", c)
	}
	if c.Hz < 1 || c.Hz > MaxHz {
		return fmt.Errorf("hz is %d, but must be from 1 to %d", c.Hz, MaxHz)
	}
	for _, command := range c.Commands {
		if command.Name == "" || command.Arity == 0 || command.Run == nil {
			return fmt.Errorf("command %q needs a Name, an Arity and a Run function", command.Name)
		} else if strings.Contains(command.Name, "|") {
			return fmt.Errorf("command %q has a |, which is only for built-in subcommands", command.Name)
		}
	}
	return nil
}
