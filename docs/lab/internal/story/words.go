package story

import (
	"fmt"
	"strings"

	"eventloop/docs/kit/recording"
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
		return recording.Commas(e.Result)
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
	return recording.Plural(size, "byte")
}

func (e Event) limit() string {
	if e.Timeout == nil {
		return "timeout unknown"
	}
	return recording.Timeout(e.timeout())
}

func span(names []string) string {
	if len(names) > 2 {
		return names[0] + ".." + names[len(names)-1]
	}
	return strings.Join(names, " ")
}
