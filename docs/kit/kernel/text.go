package kernel

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// Callers returns the lines of the program that led to the call, innermost
// first. It is empty if the kernel has no observer.
func (c *Call) Callers() []runtime.Frame {
	var callers []runtime.Frame
	frames := runtime.CallersFrames(c.stack[:c.depth])
	for more := c.depth > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		_, within, _ := strings.Cut(frame.Function, "docs/kit/kernel")
		if !strings.HasPrefix(within, ".") && !strings.HasPrefix(within, "/unix.") && !strings.HasPrefix(frame.Function, "runtime.") {
			callers = append(callers, frame)
		}
	}
	return callers
}

// Request shows the call without its results, as in epoll_ctl(5, ADD, [6:IN]).
func (c *Call) Request() string {
	var args []string
	add := func(wanted bool, text string) {
		if wanted {
			args = append(args, text)
		}
	}
	add(c.FD != -1, strconv.Itoa(c.FD))
	add(c.Op != "", c.Op)
	add(len(c.Watch) > 0, listEvents(c.Watch))
	add(c.Size != 0, strconv.Itoa(c.Size))
	add(c.Waits && c.Timeout < 0, "no timeout")
	add(c.Waits && c.Timeout >= 0, c.Timeout.String())
	return c.Name + "(" + strings.Join(args, ", ") + ")"
}

// String shows a finished call, as in read(6, 4096) = 3 "hi\n".
func (c *Call) String() string {
	const mostBytes = 32
	text := fmt.Sprint(c.Request(), " = ", c.Result)
	switch {
	case c.Err != nil:
		return text + " " + ErrorName(c.Err)
	case len(c.Ready) > 0:
		return text + " " + listEvents(c.Ready)
	case len(c.Data) > mostBytes:
		return fmt.Sprintf("%s %q...", text, c.Data[:mostBytes])
	case len(c.Data) > 0:
		return fmt.Sprintf("%s %q", text, c.Data)
	}
	return text
}

func listEvents(events []Event) string {
	const most = 8
	if len(events) > most {
		return fmt.Sprint(events[:most], " and ", len(events)-most, " more")
	}
	return fmt.Sprint(events)
}

func (e Event) String() string { return fmt.Sprint(e.FD, ":", e.Events) }

var eventNames = map[Events]string{
	In: "IN", Urgent: "PRI", Out: "OUT", Failed: "ERR", HungUp: "HUP", Invalid: "NVAL",
	PeerClosed: "RDHUP", OneShot: "ONESHOT", Edge: "ET",
}

// String gives epoll's names, as in IN|HUP.
func (e Events) String() string {
	var names []string
	for bit := Events(1); bit != 0; bit <<= 1 {
		if name, ok := eventNames[e&bit]; ok {
			names = append(names, name)
		}
	}
	if names == nil {
		return "0"
	}
	return strings.Join(names, "|")
}

var errorNames = map[syscall.Errno]string{
	syscall.EADDRINUSE: "EADDRINUSE", syscall.EAGAIN: "EAGAIN", syscall.EBADF: "EBADF",
	syscall.ECONNABORTED: "ECONNABORTED", syscall.ECONNREFUSED: "ECONNREFUSED", syscall.ECONNRESET: "ECONNRESET",
	syscall.EEXIST: "EEXIST", syscall.EINPROGRESS: "EINPROGRESS", syscall.EINTR: "EINTR", syscall.EINVAL: "EINVAL",
	syscall.EMFILE: "EMFILE", syscall.ENFILE: "ENFILE", syscall.ENOENT: "ENOENT", syscall.ENOMEM: "ENOMEM",
	syscall.ENOSPC: "ENOSPC", syscall.ENOTCONN: "ENOTCONN", syscall.ENOTSOCK: "ENOTSOCK", syscall.EPERM: "EPERM",
	syscall.EPIPE: "EPIPE", syscall.ETIMEDOUT: "ETIMEDOUT",
}

// ErrorName returns a name such as EAGAIN, or for a rare error its text.
func ErrorName(err error) string {
	if errno, _ := errors.AsType[syscall.Errno](err); errorNames[errno] != "" {
		return errorNames[errno]
	}
	return err.Error()
}
