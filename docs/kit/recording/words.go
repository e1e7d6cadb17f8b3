package recording

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"time"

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
	case c.Waits && c.Timeout < 0:
		args = append(args, "for ever")
	case c.Waits:
		args = append(args, Milliseconds(c.Timeout))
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

// Milliseconds writes a time as the lessons' timeouts are given.
func Milliseconds(d time.Duration) string { return fmt.Sprint(d.Milliseconds(), " ms") }

// Plural writes a count of things.
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// who names a call's subject as a sentence would.
func (n *Narrator) who(c *kernel.Call) string {
	name := n.Name(Subject(c))
	if name == "listener" || name == "pipe" {
		return "the " + name
	}
	return name
}

var plainSentences = map[string]string{
	"socket":        "Makes a socket.",
	"setsockopt":    "Sets an option on the socket.",
	"bind":          "Gives the socket an address.",
	"listen":        "The kernel will now queue callers, in the backlog.",
	"getsockname":   "Asks which address the socket has.",
	"open":          "Keeps a spare descriptor in reserve.",
	"epoll_create1": "Makes an epoll instance. The kernel will keep its interest set.",
	"pipe":          "Makes a pipe. A byte in it can wake the loop.",
	"ioctl":         "Asks how many bytes are still waiting.",
}

// sentence says what a call that has returned has done.
func (n *Narrator) sentence(c *kernel.Call, mood Mood) string {
	who := n.who(c)
	switch {
	case errors.Is(c.Err, syscall.EINTR):
		return "A signal interrupts the call."
	case c.Err != nil && mood != Wasted:
		return "The call fails: " + c.Err.Error() + "."
	case c.Waits:
		return n.wakeSentence(c, mood)
	case c.Name == "accept" && mood == Wasted:
		return "The backlog is empty, and the call will not wait."
	case c.Name == "accept":
		return fmt.Sprintf("Takes %s from the backlog. The new socket is descriptor %d.", n.Name(c.Result), c.Result)
	case reads(c):
		return readSentence(c, who, mood)
	case writes(c):
		return writeSentence(c, who, mood)
	case c.Name == "epoll_ctl":
		return controlSentence(c, who)
	case c.Op == "O_NONBLOCK=true":
		return "From now on, a call on this socket says EAGAIN and does not sleep."
	case c.Op == "FD_CLOEXEC=true":
		return "A child process will not inherit this descriptor."
	case c.Name == "shutdown":
		return "Tells " + who + " that no more will be sent."
	case c.Name == "close":
		return fmt.Sprintf("Closes descriptor %d. The number is free to be used again.", c.FD)
	}
	return plainSentences[c.Name]
}

func (n *Narrator) wakeSentence(c *kernel.Call, mood Mood) string {
	switch {
	case mood == Wasted:
		return "Returns at once, with nothing."
	case len(c.Ready) == 0:
		return "Wakes with nothing ready: the timeout has passed."
	case len(c.Ready) > 1:
		return fmt.Sprintf("Returns: %d descriptors are ready.", len(c.Ready))
	}
	switch name := n.Name(c.Ready[0].FD); {
	case name == "listener":
		return "Returns: someone is in the backlog."
	case name == "pipe":
		return "Returns: there is a byte in the pipe."
	case c.Ready[0].Events&^kernel.Out == 0:
		return "Returns: there is room to write to " + name + "."
	default:
		return "Returns: there is something to read from " + name + "."
	}
}

func readSentence(c *kernel.Call, who string, mood Mood) string {
	switch {
	case mood == Wasted:
		return "There is nothing to read from " + who + ", and the call will not wait."
	case c.Result == 0:
		return "Zero bytes means end of file: " + who + " will send no more."
	case who == "the pipe":
		return "Empties the pipe."
	}
	return fmt.Sprintf("Takes %s out of %s's receive buffer.", Plural(c.Result, "byte"), who)
}

func writeSentence(c *kernel.Call, who string, mood Mood) string {
	switch {
	case mood == Wasted:
		return who + "'s send buffer is full, and the call will not wait."
	case c.Result < c.Size:
		return fmt.Sprintf("A partial write: there was room for only %d of the %d bytes.", c.Result, c.Size)
	case who == "the pipe":
		return "Puts a byte in the pipe, to wake the loop."
	case c.Client == nil:
		return "Writes to " + who + "."
	}
	return fmt.Sprintf("Puts %s in %s's send buffer, for the kernel to deliver.", Plural(c.Result, "byte"), who)
}

func controlSentence(c *kernel.Call, who string) string {
	switch wanted := c.Watch[0].Events & (kernel.In | kernel.Out); {
	case c.Op == "DEL":
		return "Takes " + who + " out of the interest set."
	case c.Op == "ADD":
		return "Adds " + who + " to the interest set. The kernel will remember."
	case wanted == kernel.Out:
		return "Watches " + who + " only for room to write."
	case wanted == kernel.In:
		return "Watches " + who + " only for input."
	}
	return "Watches " + who + " for both input and room."
}

// sleepSentence says what a call that has not returned is waiting for.
func (n *Narrator) sleepSentence(c *kernel.Call) string {
	switch {
	case c.Waits && c.FD < 0:
		return "Hands the kernel its whole list, " + Plural(len(c.Watch), "descriptor") + ", and sleeps."
	case c.Waits && c.Timeout > 0:
		return "Sleeps until something is ready, but for no more than " + Milliseconds(c.Timeout) + "."
	case c.Waits:
		return "Sleeps until something in the interest set is ready."
	case c.Name == "accept":
		return "The backlog is empty, so it sleeps until someone connects."
	case writes(c):
		return "The send buffer is full, so it sleeps until " + n.who(c) + " reads."
	}
	return "The receive buffer is empty, so it sleeps until " + n.who(c) + " sends something."
}
