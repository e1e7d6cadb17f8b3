package recording

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"eventloop/docs/kit/kernel"
)

func reads(c *kernel.Call) bool {
	return strings.HasPrefix(c.Name, "read") || strings.HasPrefix(c.Name, "recv")
}

func writes(c *kernel.Call) bool {
	return strings.HasPrefix(c.Name, "write") || strings.HasPrefix(c.Name, "send")
}

// optionNames has those that package sock sets, which the model knows only by number.
var optionNames = strings.NewReplacer("1/2=", "SO_REUSEADDR=", "1/9=", "SO_KEEPALIVE=", "6/1=", "TCP_NODELAY=",
	"6/4=", "TCP_KEEPIDLE=", "6/5=", "TCP_KEEPINTVL=", "6/6=", "TCP_KEEPCNT=")

// request writes a call without its result, and with names for descriptors.
func (n *Narrator) request(c *kernel.Call) string {
	var args []string
	if c.Op != "" {
		args = append(args, optionNames.Replace(c.Op))
	}
	if c.FD >= 0 && !c.Waits && len(c.Watch) == 0 {
		args = append([]string{n.Name(c.FD)}, args...)
	}
	if len(c.Watch) > 0 {
		args = append(args, n.events(c.Watch))
	}
	switch {
	case writes(c) && len(c.Data) == c.Size:
		args = append(args, quote(c.Data))
	case writes(c):
		args = append(args, Plural(c.Size, "byte"))
	case c.Waits:
		args = append(args, Timeout(c.Timeout))
	}
	return c.Name + "(" + strings.Join(args, ", ") + ")"
}

func (n *Narrator) result(c *kernel.Call) string {
	switch {
	case c.Err != nil:
		return kernel.ErrorName(c.Err)
	case c.Waits && len(c.Ready) == 0:
		return "nothing"
	case c.Waits:
		return n.events(c.Ready)
	case reads(c) && c.Result > 0:
		return quote(c.Data)
	}
	return strconv.Itoa(c.Result)
}

func (n *Narrator) events(events []kernel.Event) string {
	const most = 8
	var parts []string
	for i, row := range n.rows(events) {
		if i == most {
			return strings.Join(parts, " ") + " ..."
		}
		parts = append(parts, strings.TrimSuffix(row.Name+":"+row.Value, ":"))
	}
	return strings.Join(parts, " ")
}

func quote(data []byte) string {
	const most = 32
	if len(data) > most {
		return strconv.Quote(string(data[:most])) + "..."
	}
	return strconv.Quote(string(data))
}

// gist reduces a call to what a trace would know of it.
func (n *Narrator) gist(c *kernel.Call, slept bool) Gist {
	g := Gist{
		Name: c.Name, Op: c.Op, Size: c.Size, Result: c.Result,
		Waits: c.Waits, Timeout: c.Timeout, Slept: slept, Again: errors.Is(c.Err, syscall.EAGAIN),
	}
	switch {
	case reads(c):
		g.Name = "read"
	case writes(c):
		g.Name = "write"
	case c.Name == "epoll_create1":
		g.Name = "epoll_create"
	case c.Waits && c.Err == nil:
		g.Size, g.Result = len(c.Watch), len(c.Ready)
	}
	subject := subjectOf(c)
	if len(c.Ready) > 0 {
		subject = c.Ready[0]
	}
	g.Who, g.Mask = n.Name(subject.FD), mask(subject.Events&^kernel.Edge)
	if g.Who == "listener" || g.Who == "pipe" {
		g.Who = "the " + g.Who
	}
	return g
}

// sentence says what a call that has returned has done.
func (n *Narrator) sentence(c *kernel.Call, g Gist) string {
	switch says := g.Says(); {
	case errors.Is(c.Err, syscall.EINTR):
		return "A signal interrupts the call."
	case c.Err != nil && !g.Again:
		return "The call fails: " + c.Err.Error() + "."
	case says != "":
		return says
	case c.Op == "O_NONBLOCK=true":
		return "From now on, a call on this socket says EAGAIN and does not sleep."
	case c.Op == "FD_CLOEXEC=true":
		return "A child process will not inherit this descriptor."
	}
	switch g.Name {
	case "accept":
		return fmt.Sprintf("Takes %s from the backlog. The new socket is descriptor %d.", n.Name(c.Result), c.Result)
	case "read":
		return fmt.Sprintf("Takes %s out of %s's receive buffer.", Plural(c.Result, "byte"), g.Who)
	case "write":
		if c.Client == nil {
			return "Writes to " + g.Who + "."
		}
		return fmt.Sprintf("Puts %s in %s's send buffer, for the kernel to deliver.", Plural(c.Result, "byte"), g.Who)
	case "shutdown":
		return "Tells " + g.Who + " that no more will be sent."
	case "close":
		return fmt.Sprintf("Closes descriptor %d. The number is free to be used again.", c.FD)
	}
	return untracedSentences[c.Name]
}

// untracedSentences are for calls that a trace leaves out.
var untracedSentences = map[string]string{
	"setsockopt":  "Sets an option on the socket.",
	"getsockname": "Asks which address the socket has.",
	"open":        "Keeps a spare descriptor in reserve.",
	"ioctl":       "Asks how many bytes are still waiting.",
}
