package recording

import "time"

// A Gist is a call as both the model kernel and strace can report it. So a
// call gets the same mood and the same words, whichever kernel answered it.
type Gist struct {
	Name string // the plain one: read for recvfrom, epoll_create for epoll_create1
	Who  string // its descriptor, or the one that a wait found ready: "Alice", "the pipe"
	Mask string // what epoll_ctl asks for, or what a wait found: see [Mask]
	Op   string // ADD, MOD or DEL

	Size   int // the bytes offered to write, or the descriptors handed to select
	Result int // the bytes moved, or the descriptors found ready

	Waits   bool          // it is select, poll, or one of their successors
	Timeout time.Duration // if it Waits; negative for none
	Slept   bool
	Again   bool // it said EAGAIN
}

// What a [Gist] calls the program's own descriptors.
const (
	TheListener = "the listener"
	ThePipe     = "the pipe"
)

// Mood says whether a call that has returned was of any use.
func (g Gist) Mood() Mood {
	switch {
	case g.Again, g.Waits && g.Timeout == 0 && g.Result == 0:
		return Wasted
	case g.Slept, g.Waits:
		return Waking
	}
	return Working
}

// Says tells what a call has done, in 48 characters at most, to fit beside it
// in a terminal. It gives "" for a plain accept, read, write or close: the model
// tells those by the buffers and numbers on show, which a trace does not have.
func (g Gist) Says() string {
	switch {
	case g.Waits:
		return g.wakeSentence()
	case g.Name == "epoll_ctl":
		return g.controlSentence()
	case g.Name == "accept" && g.Again:
		return "The backlog is empty. The call will not wait."
	case g.Name == "read":
		return g.readSentence()
	case g.Name == "write":
		return g.writeSentence()
	}
	return setupSentences[g.Name]
}

var setupSentences = map[string]string{
	"socket":       "Makes a socket.",
	"bind":         "Gives the socket an address.",
	"listen":       "The kernel will queue callers, in the backlog.",
	"epoll_create": "Makes an epoll instance, with its interest set.",
	"pipe":         "Makes a pipe. A byte in it can wake the loop.",
}

func (g Gist) wakeSentence() string {
	verb := "Returns: "
	if g.Slept {
		verb = "Wakes: "
	}
	switch {
	case g.Mood() == Wasted:
		return "Returns at once, with nothing."
	case g.Result == 0:
		return "Wakes: the time is up, so a timer may be due."
	case g.Result > 1:
		return verb + Plural(g.Result, "descriptor") + " are ready."
	case g.Who == TheListener:
		return verb + "someone is in the backlog."
	case g.Who == ThePipe:
		return verb + "there is a byte in the pipe."
	case g.Mask == "write":
		return verb + "there is room to write to " + g.Who + "."
	}
	return verb + "there is something to read from " + g.Who + "."
}

func (g Gist) controlSentence() string {
	switch {
	case g.Op == "DEL":
		return "Takes " + g.Who + " out of the interest set."
	case g.Op == "ADD":
		return "Adds " + g.Who + " to the interest set, once."
	case g.Mask == "write":
		return "Watches " + g.Who + " only for room to write."
	case g.Mask == "read":
		return "Watches " + g.Who + " only for input."
	}
	return "Watches " + g.Who + " for both input and room."
}

func (g Gist) readSentence() string {
	switch {
	case g.Again:
		return "Nothing from " + g.Who + ". The call will not wait."
	case g.Result == 0:
		return "End of file: " + g.Who + " will send no more."
	case g.Who == ThePipe:
		return "Empties the pipe."
	}
	return ""
}

func (g Gist) writeSentence() string {
	switch {
	case g.Again:
		return "The send buffer is full. The call will not wait."
	case g.Result < g.Size:
		return "A partial write: " + Plural(g.Size-g.Result, "byte") + " did not fit."
	case g.Who == ThePipe:
		return "Puts a byte in the pipe, to wake the loop."
	}
	return ""
}

// Awaits tells what a call that has begun to sleep is waiting for.
func (g Gist) Awaits() string {
	switch {
	case g.Name == "select", g.Name == "poll":
		return "Hands the kernel its whole list, " + Plural(g.Size, "descriptor") + ", and sleeps."
	case g.Waits && g.Timeout > 0:
		return "Sleeps until something is ready, but for no more than " + Timeout(g.Timeout) + "."
	case g.Waits:
		return "Sleeps until something in the interest set is ready."
	case g.Name == "accept":
		return "The backlog is empty, so it sleeps until someone connects."
	case g.Name == "write":
		return "The send buffer is full, so it sleeps until " + g.Who + " reads."
	}
	return "The receive buffer is empty, so it sleeps until " + g.Who + " sends something."
}
