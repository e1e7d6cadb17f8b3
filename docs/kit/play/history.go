package play

import (
	"slices"
	"strings"

	"eventloop/docs/kit/recording"
)

// A history is a session's moments. This file has the questions that missions ask of it.
type history []Moment

func (h history) now() Moment { return h[len(h)-1] }

func (h history) ever(was func(Moment) bool) bool { return slices.ContainsFunc(h, was) }

// sleepsAfterEchoInCrowd counts only a line that was sent once the crowd had been accepted.
func (h history) sleepsAfterEchoInCrowd() bool {
	crowd := recording.Crowd(crowdSize)
	sent := slices.IndexFunc(h, func(m Moment) bool { return strings.HasPrefix(m.Move, "send") && m.descriptor(crowd).Name == crowd })
	return sent >= 0 && h.now().Mood == recording.Sleeping && h[sent:].ever(func(m Moment) bool { return m.is(recording.Working, "write") })
}

func (m Moment) is(mood recording.Mood, call string) bool {
	return m.Mood == mood && strings.HasPrefix(m.Call, call+"(")
}

// within reports whether a function of this name led to the call.
func (m Moment) within(function string) bool {
	return slices.ContainsFunc(m.Stack, func(p recording.Place) bool { return p.Func == function })
}

func (m Moment) descriptor(name string) recording.Descriptor {
	for _, d := range m.Kernel.Descriptors {
		if d.Name == name {
			return d
		}
	}
	return recording.Descriptor{}
}

func (m Moment) watcher() recording.Watcher {
	if m.Kernel.Watcher == nil {
		return recording.Watcher{}
	}
	return *m.Kernel.Watcher
}

func (m Moment) watches(mask string) bool {
	return slices.ContainsFunc(m.watcher().Interests, func(r recording.Row) bool { return strings.HasPrefix(r.Value, mask) })
}

func isClient(name string) bool { return slices.Contains(names, name) }

// heard returns the reply that the client has had since it last sent anything.
func (c ClientView) heard() string {
	if last := len(c.Talk) - 1; last >= 0 && !c.Talk[last].Sent {
		return c.Talk[last].Text
	}
	return ""
}

// awaits reports whether the client has sent a command with this in it, and has had no reply.
func (c ClientView) awaits(command string) bool {
	last := len(c.Talk) - 1
	return last >= 0 && c.Talk[last].Sent && strings.Contains(strings.ToUpper(c.Talk[last].Text), command)
}
