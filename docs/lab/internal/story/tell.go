package story

import (
	"slices"

	"eventloop/docs/kit/recording"
	"eventloop/docs/lab/internal/scene"
)

// A Frame is one moment of a story. A call that sleeps has two: one as it
// begins, and one as it returns.
type Frame struct {
	Act      int
	Mood     recording.Mood
	Call     string
	Result   string
	Sentence string

	Calls  int      // made in this frame
	Handed int      // descriptors given to the kernel to watch
	Named  []string // descriptors that the call mentions

	// Changes maps a descriptor to its new state: "queued", "open", "closed", or
	// what the server is waiting to do with it: "read", "write" or "read+write".
	Changes map[string]string
	Ready   map[string]string
}

// A Story is a recording, put into words.
type Story struct {
	Name        string
	Title       string
	Descriptors []string // those worth drawing
	Frames      []Frame
	waitsWith   Kind // if the server waits on many descriptors at once
}

// Tell puts a recording into words. Every act gets at least one frame.
func Tell(r Recording) Story {
	t := teller{state: map[string]string{}}
	descriptors := append([]string{listener}, scene.Clients...)
	var waitsWith Kind
	for _, e := range r.Events {
		if e.waits() {
			waitsWith = e.Kind
		}
		if e.Slept {
			t.sleep(e)
		}
		if !e.Unfinished {
			t.finish(e)
		}
		if e.Kind == Pipe {
			descriptors = append(descriptors, e.fd())
		}
	}
	slices.SortFunc(descriptors, byRank)
	return Story{Name: r.Name, Title: r.Title, Descriptors: descriptors, Frames: t.frames, waitsWith: waitsWith}
}

type teller struct {
	frames []Frame
	state  map[string]string
}

// act returns the act of the latest frame.
func (t *teller) act() int {
	if len(t.frames) == 0 {
		return scene.Start
	}
	return t.frames[len(t.frames)-1].Act
}

// sleep adds the start of a call that slept, and the acts that it slept through.
func (t *teller) sleep(e Event) {
	f := Frame{Act: t.act(), Mood: recording.Sleeping, Call: e.call(), Sentence: e.gist().Awaits()}
	t.begin(&f, e)
	switch e.Kind {
	case Accept:
		f.Named = []string{listener}
		t.set(&f, listener, "read")
	case Read, Write:
		t.set(&f, e.fd(), string(e.Kind))
	}
	// Something else happened during the sleep, such as the signal that ends it.
	at := len(t.frames)
	if first := slices.IndexFunc(t.frames, func(f Frame) bool { return f.Act == e.Act }); first > 0 {
		at, f.Act = first, t.frames[first-1].Act
	}
	added := []Frame{f}
	for act := f.Act + 1; act < e.Act; act++ {
		added = append(added, Frame{Act: act, Mood: recording.Still, Call: e.stillIn(), Sentence: e.stillSentence()})
	}
	t.frames = slices.Insert(t.frames, at, added...)
}

// stillIn recalls a sleeping call, without repeating a long list.
func (e Event) stillIn() string {
	if e.waits() {
		return "(in " + string(e.Kind) + ")"
	}
	return "(in " + string(e.Kind) + ", on " + e.fd() + ")"
}

// begin records what a call asks of the kernel.
func (t *teller) begin(f *Frame, e Event) {
	f.Calls, f.Named = e.calls(), e.FDs
	switch e.Kind {
	case Select, Poll:
		f.Handed, f.Named = e.Asked.size(), e.Asked.names()
		for _, name := range f.Named {
			t.set(f, name, e.Asked.mask(name))
		}
	case EpollCtl:
		if e.Op != "DEL" {
			f.Handed = len(e.FDs)
		}
		for _, name := range e.FDs {
			t.set(f, name, e.Asked.mask(name))
		}
	case Spin:
		f.Named = e.Asked.names()
	case Signal, Killed:
		f.Calls = 0
	}
}

// finish adds the frame in which a call returns.
func (t *teller) finish(e Event) {
	f := Frame{Act: e.Act, Mood: e.mood(), Call: e.call(), Result: e.result(), Sentence: e.sentence()}
	if e.Act >= scene.Connect && t.state[scene.Clients[0]] == "" {
		for _, name := range scene.Clients {
			t.set(&f, name, "queued")
		}
	}
	if !e.Slept {
		t.begin(&f, e)
	}
	switch {
	case e.waits():
		f.Named, f.Ready = e.Asked.names(), map[string]string{}
		for _, name := range e.Ready.names() {
			f.Ready[name] = e.Ready.mask(name)
		}
	case e.Kind == Close:
		for _, name := range e.FDs {
			t.set(&f, name, "closed")
		}
	case f.Mood == recording.Ended:
		for name := range t.state {
			t.set(&f, name, "closed")
		}
	case e.Errno == "" && (e.Kind == Socket || e.Kind == Pipe || e.Kind == Accept), e.Slept:
		f.Named = e.FDs
		for _, name := range e.FDs {
			t.set(&f, name, "")
		}
		if e.Kind == Accept && e.Slept {
			t.set(&f, listener, "")
		}
	}
	t.frames = append(t.frames, f)
}

func (t *teller) set(f *Frame, name, state string) {
	if state == "" {
		state = "open"
	}
	if t.state[name] == state {
		return
	}
	if f.Changes == nil {
		f.Changes = map[string]string{}
	}
	t.state[name], f.Changes[name] = state, state
}
