package recording

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"eventloop/docs/kit/kernel"
)

// Idle is the name of every client that belongs to the crowd. Frames show them as one.
const Idle = "idle"

// A Narrator follows one program's calls. Give it each call as a
// [kernel.Observer] sees it, from one goroutine at a time.
type Narrator struct {
	counts  Counts
	names   []string       // by descriptor; a closed one keeps its name until it is used again
	selects string         // "select" or "poll", once the program has called one
	asleep  []*kernel.Call // those that have slept, and not yet returned
}

// Name returns what frames call a descriptor.
func (n *Narrator) Name(fd int) string {
	if fd >= 0 && fd < len(n.names) && n.names[fd] != "" {
		return n.names[fd]
	}
	return "fd " + strconv.Itoa(fd)
}

func (n *Narrator) name(fd int, name string) {
	for len(n.names) <= fd {
		n.names = append(n.names, "")
	}
	n.names[fd] = name
}

// Subject returns the descriptor that a call is about, or -1.
func Subject(c *kernel.Call) int { return subjectOf(c).FD }

func subjectOf(c *kernel.Call) kernel.Event {
	if !c.Waits && len(c.Watch) == 1 {
		return c.Watch[0]
	}
	return kernel.Event{FD: c.FD}
}

// Count takes note of a call that has begun to sleep or else has returned, and
// says which kind of event that is. Use it for a call that gets no frame.
func (n *Narrator) Count(c *kernel.Call, sleeping bool) Mood {
	at := slices.Index(n.asleep, c)
	if at < 0 && c.Op != "DEL" {
		n.counts.Handed += len(c.Watch)
	}
	if sleeping {
		if at < 0 {
			n.asleep = append(n.asleep, c)
		}
		return Sleeping
	} else if at >= 0 {
		n.asleep = slices.Delete(n.asleep, at, at+1)
	}
	if c.Name == "accept" && c.Client != nil {
		n.name(c.Result, c.Client.Name)
	}
	mood := n.gist(c, at >= 0).Mood()
	n.counts.Add(mood, 1)
	return mood
}

// Call is [Narrator.Count], and returns the call's frame.
func (n *Narrator) Call(c *kernel.Call, sleeping bool, state kernel.State) Frame {
	slept := slices.Contains(n.asleep, c)
	mood := n.Count(c, sleeping)
	f := n.frame(state, c)
	f.Mood, f.Call, f.Stack = mood, n.request(c), Stack(c)
	if g := n.gist(c, slept); sleeping {
		f.Says = g.Awaits()
	} else {
		f.Result, f.Says = n.result(c), n.sentence(c, g)
	}
	return f
}

// Act returns a frame for something that is not a call, such as what a client has done.
func (n *Narrator) Act(says string, state kernel.State) Frame {
	f := n.frame(state, &kernel.Call{FD: -1})
	f.Mood, f.Says = Acting, says
	return f
}

// Stack returns the program's own lines that led to a call.
func Stack(c *kernel.Call) (stack []Place) {
	for _, caller := range slices.Backward(c.Callers()) {
		file, ours := strings.CutPrefix(caller.File, "eventloop/")
		if !ours || strings.HasPrefix(file, "docs/kit/") {
			continue
		}
		pkg := path.Base(path.Dir(file))
		stack = append(stack, Place{
			Func: FuncName(caller.Function), File: file, Line: caller.Line,
			Plumbing: pkg == "sock" || pkg == "cli" || pkg == "poller" || pkg == "fileevent" && c.Waits,
		})
	}
	return stack
}

// FuncName shortens the runtime's name for a function: main.(*server).step-fm
// is step, and main.(*server).accept.func1 is "func in accept".
func FuncName(full string) string {
	parts := strings.Split(strings.TrimSuffix(path.Base(full), "-fm"), ".")
	for i, part := range parts {
		if number, ok := strings.CutPrefix(part, "func"); ok && i > 0 && strings.Trim(number, "0123456789") == "" {
			return "func in " + parts[i-1]
		}
	}
	return parts[len(parts)-1]
}
