package story

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"eventloop/docs/lab/internal/scene"
)

// call writes an event as a call, without its result.
func (e Event) call() string {
	switch e.Kind {
	case Socket, EpollCreate, Pipe:
		return string(e.Kind) + "()"
	case Accept:
		return "accept(" + listener + ")"
	case Write:
		return fmt.Sprintf("write(%s, %s)", e.fd(), e.payload(e.Size))
	case EpollCtl:
		args := []string{e.Op, span(e.FDs)}
		if mask := e.Asked.mask(e.fd()); mask != "" && e.Edge {
			args = append(args, mask, "edge")
		} else if mask != "" {
			args = append(args, mask)
		}
		return "epoll_ctl(" + strings.Join(args, ", ") + ")"
	case EpollWait:
		return "epoll_wait(" + e.limit() + ")"
	case Select, Poll:
		return fmt.Sprintf("%s(read %v, write %v, %s)", e.Kind, e.Asked.Read, e.Asked.Write, e.limit())
	case Spin:
		return "EAGAIN, EAGAIN, EAGAIN ..."
	case More:
		return "..."
	case Signal:
		return e.Op
	case Exit:
		return fmt.Sprintf("exit(%d)", e.Result)
	case Killed:
		return "killed by " + e.Op
	}
	return fmt.Sprintf("%s(%s)", e.Kind, span(e.FDs))
}

// result writes what the call returned, or "" if that is of no interest.
func (e Event) result() string {
	switch {
	case e.Errno != "":
		return e.Errno
	case e.timedOut():
		return "nothing"
	case e.waits():
		var ready []string
		for _, name := range e.Ready.names() {
			ready = append(ready, name+":"+e.Ready.mask(name))
		}
		return strings.Join(ready, " ")
	case e.Kind == Read && e.Result > 0:
		return e.payload(e.Result)
	case e.Kind == Read, e.Kind == Write:
		return commas(e.Result)
	case e.Kind == Pipe:
		return e.fd() + ", " + e.fd() + writeEnd
	case e.Kind == Socket, e.Kind == EpollCreate, e.Kind == Accept:
		return span(e.FDs)
	}
	return ""
}

func (e Event) payload(size int) string {
	if e.Data != "" {
		return `"` + e.Data + `"`
	}
	return count(size, "byte")
}

func (e Event) limit() string {
	switch {
	case e.Timeout == nil:
		return "timeout unknown"
	case *e.Timeout == forEver:
		return "for ever"
	}
	return strconv.Itoa(*e.Timeout) + " ms"
}

// sentence says what a finished call means. Sentences fit in [sentenceWidth].
func (e Event) sentence() string {
	who := person(e.FDs)
	if e.Errno != "" && e.Errno != "EAGAIN" {
		return "The call fails."
	}
	switch e.Kind {
	case Socket:
		return "Makes a socket."
	case Bind:
		return "Gives it an address."
	case Listen:
		return "The kernel will now queue callers."
	case EpollCreate:
		return "The kernel will keep the list of interests."
	case Pipe:
		return "Makes a pipe, for waking the loop."
	case EpollCtl:
		return e.controlSentence(who)
	case Select, Poll, EpollWait:
		return e.wakeSentence()
	case Accept:
		return e.acceptSentence(who)
	case Read:
		return e.readSentence(who)
	case Write:
		return e.writeSentence(who)
	case Close:
		if isClient(e.fd()) {
			return "Hangs up on " + who + "."
		}
		return "Tidies up."
	case Spin:
		return "Spins: " + count(e.Count, "call") + " for nothing."
	case More:
		return "Left out: " + count(e.Count, "call") + " more in this act."
	case Signal:
		return "The signal arrives."
	case Exit:
		return "Exits of its own accord."
	}
	return "Dies on the spot, with no chance to tidy up."
}

func (e Event) controlSentence(who string) string {
	switch mask := e.Asked.mask(e.fd()); {
	case e.Op == "DEL":
		return "Stops watching " + who + "."
	case e.Op == "ADD":
		return "Tells the kernel, once, to watch " + who + "."
	case mask == "write":
		return "Watches " + who + " only for room to write."
	case mask == "read":
		return "Watches " + who + " only for input again."
	}
	return "Watches " + who + " for both input and room."
}

func (e Event) wakeSentence() string {
	names := e.Ready.names()
	switch {
	case len(names) == 0 && e.Timeout != nil && *e.Timeout == 0:
		return "Returns at once, with nothing."
	case len(names) == 0:
		return "Wakes: the time is up, so a timer is due."
	case len(names) > 1:
		return fmt.Sprintf("Wakes: %d descriptors are ready.", len(names))
	case names[0] == listener:
		return "Wakes: someone is calling."
	case !e.Slept:
		return "Returns at once: " + person(names) + " is ready."
	case isPipe(names[0]):
		return "Wakes: there is a byte in the pipe."
	case len(e.Ready.Write) > 0:
		return "Wakes: there is room to write to " + person(names) + "."
	}
	return "Wakes: there is something to read from " + person(names) + "."
}

func (e Event) acceptSentence(who string) string {
	switch {
	case e.Errno != "":
		return "Nobody else is in the queue."
	case e.Count > 1:
		return "Takes " + who + " off the queue, one call each."
	case e.Slept:
		return "Wakes, and takes " + who + " off the queue."
	}
	return "Takes " + who + " off the queue."
}

func (e Event) readSentence(who string) string {
	switch {
	case e.Errno != "":
		return "There is nothing more to read."
	case isPipe(e.fd()):
		return "Empties the pipe."
	case e.Result == 0:
		return "End of file: " + who + " has finished."
	case e.Slept:
		return "Wakes, with bytes from " + who + "."
	}
	return "Reads from " + who + "."
}

func (e Event) writeSentence(who string) string {
	switch {
	case e.Errno != "":
		return "No room: the send buffer is full."
	case e.fd() == stdout && e.Act != scene.Quiet:
		return "Prints a line."
	case e.fd() == stdout:
		return "The timer's callback prints a line."
	case isPipe(e.fd()):
		return "Puts a byte in the pipe, to wake the loop."
	case e.Result < e.Size:
		return "A partial write: " + count(e.Size-e.Result, "byte") + " did not fit."
	case e.Slept:
		return "Wakes: the write has finished at last."
	}
	return "Writes to " + who + ", and it all fits."
}

// sleepSentence says what a call that does not return at once is waiting for.
func (e Event) sleepSentence() string {
	switch e.Kind {
	case Select, Poll:
		return "Hands over the whole list, " + count(e.Asked.size(), "descriptor") + ", and sleeps."
	case EpollWait:
		if e.Timeout != nil && *e.Timeout != forEver {
			return "Sleeps, but no longer than until the next timer is due."
		}
		return "Sleeps. The kernel already has the list."
	case Accept:
		return "Sleeps until someone calls."
	case Write:
		return "The send buffer is full, so it sleeps until " + person(e.FDs) + " reads."
	}
	return "Sleeps until " + person(e.FDs) + " sends something."
}

// stillSentence is for an act that the call slept right through.
func (e Event) stillSentence() string {
	if e.waits() {
		return "Still asleep, and using no CPU."
	}
	return "Still asleep, and deaf to all but " + person(e.FDs) + "."
}

func (s Sets) names() []string {
	names := slices.Concat(s.Read, s.Write)
	slices.SortFunc(names, byRank)
	return slices.Compact(names)
}

// mask returns "read", "write", "read+write" or "".
func (s Sets) mask(name string) string {
	var parts []string
	if slices.Contains(s.Read, name) {
		parts = append(parts, "read")
	}
	if slices.Contains(s.Write, name) {
		parts = append(parts, "write")
	}
	return strings.Join(parts, "+")
}

func isPipe(name string) bool { return strings.HasPrefix(name, wakeup) }

// person names descriptors as a sentence would.
func person(names []string) string {
	switch {
	case len(names) != 1:
		return count(len(names), "client")
	case isPipe(names[0]):
		return "the pipe"
	case isIdler(names[0]):
		return names[0]
	case isClient(names[0]):
		return strings.ToUpper(names[0][:1]) + names[0][1:]
	}
	return "the " + names[0]
}

func span(names []string) string {
	if len(names) > 2 {
		return names[0] + ".." + names[len(names)-1]
	}
	return strings.Join(names, " ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return commas(n) + " " + noun
}

func commas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", commas(n/1000), n%1000)
}
