package scene

import (
	"bytes"
	"fmt"
	"path"
	"runtime"
	"strings"

	"eventloop/docs/kit/kernel"
)

// How much of a failed scene is shown, in a terminal and in the viewer.
const mostLines, mostFrames = 12, 200

type failure struct {
	expected, happened string
	cause              string        // completes "this often means that"
	asleep             []kernel.Call // where the server was waiting
}

// An entry of the history is a call, or else something that the script did.
type entry struct {
	call *kernel.Call
	note string
}

// fail ends the scene. Only the first failure counts.
func (s *stage) fail(expected, cause, happened string, args ...any) {
	if !s.over {
		s.failure = &failure{expected, fmt.Sprintf(happened, args...), cause, s.k.Asleep()}
		s.end()
	}
}

func (s *stage) note(format string, args ...any) {
	if !s.over {
		text := fmt.Sprintf(format, args...)
		s.history = keepLast(s.history, entry{note: text}, mostLines)
		s.film.act(s.k, text)
	}
}

func (s *stage) record(call *kernel.Call) {
	const enough = 64 // bytes to show
	saved := *call
	saved.Data = bytes.Clone(call.Data[:min(len(call.Data), enough)])
	s.history = keepLast(s.history, entry{call: &saved}, mostLines)
	s.film.call(s.k, call, false)
}

func keepLast[T any](list []T, item T, most int) []T {
	return append(list[max(len(list)+1-most, 0):], item)
}

// report says what happened, and what led to it.
func (s *stage) report() string {
	lines := []string{s.failure.happened}
	if s.failure.cause != "" && !s.Hunt {
		lines = append(lines, "this often means that "+s.failure.cause)
	}
	lines = append(lines, fmt.Sprintf("the last calls, on the model kernel, with socket buffers of %d bytes:", s.buffer))
	row := func(where, what string) { lines = append(lines, fmt.Sprintf("  %-22s %s", where, what)) }
	for _, e := range s.history {
		switch {
		case e.call == nil:
			row("", "("+e.note+")")
		case e.call.Client != nil:
			row(position(e.call.Callers()), fmt.Sprintf("%v  (%s)", e.call, e.call.Client.Name))
		default:
			row(position(e.call.Callers()), e.call.String())
		}
	}
	for _, call := range s.failure.asleep {
		row(position(call.Callers()), call.Request()+" is asleep")
	}
	return strings.Join(lines, "\n")
}

// position names the learner's line and, as that may be in a small helper, the
// line that called it. Without any, it names the innermost.
func position(callers []runtime.Frame) string {
	var own []int
	for _, frame := range callers {
		if path.Base(frame.File) == "exercise.go" {
			own = append(own, frame.Line)
		}
	}
	switch {
	case len(own) > 1:
		return fmt.Sprintf("exercise.go:%d from %d", own[0], own[1])
	case len(own) == 1:
		return fmt.Sprint("exercise.go:", own[0])
	case len(callers) > 0:
		return fmt.Sprint(path.Base(callers[0].File), ":", callers[0].Line)
	}
	return "an unknown line"
}

// panicking returns, to a deferred function, the lines that led to the panic.
func panicking() (callers []runtime.Frame) {
	stack := make([]uintptr, 32)
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			callers = append(callers, frame)
		}
	}
	return callers
}
