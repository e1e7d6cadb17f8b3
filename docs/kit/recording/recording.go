// Package recording is the event format of the playground's viewer. A program
// that is running in the page, a failed scene, and a trace of a real kernel all
// come to the viewer as frames. docs/playground.md describes the format.
//
// A [Narrator] makes frames from the calls of a program on the model kernel.
// It shares the words for a call with the teller of traces: see [Gist].
package recording

import (
	"bytes"
	"encoding/json"
	"errors"
)

// A Recording is a finished run.
type Recording struct {
	Title  string  `json:"title"`
	Origin string  `json:"origin"` // a sentence that says where the calls were made
	Frames []Frame `json:"-"`
}

// Encode returns lines of JSON: the heading, and then the frames.
func (r Recording) Encode() ([]byte, error) { return EncodeLines(r, r.Frames) }

// EncodeLines returns a line of JSON for a heading, and one for each item.
func EncodeLines[H, T any](heading H, items []T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	err := encoder.Encode(heading)
	for _, item := range items {
		err = errors.Join(err, encoder.Encode(item))
	}
	return out.Bytes(), err
}

// A Mood is what kind of moment a frame shows.
type Mood string

// The moods.
const (
	Acting   Mood = "act"    // a client has done something, or time has passed
	Working  Mood = "work"   // a call has returned
	Waking   Mood = "wake"   // a wait, or a call that slept, has returned
	Sleeping Mood = "sleep"  // a call has begun to sleep
	Still    Mood = "still"  // it has slept through a whole act
	Wasted   Mood = "waste"  // a call has returned with nothing
	Notified Mood = "signal" // a signal has come
	Ended    Mood = "end"
)

// A Frame is one event, and the whole state after it. So a viewer can show
// any frame without those before it. What is not known is left out.
type Frame struct {
	Act    string `json:"act,omitempty"` // a heading, if a new part of the story starts here
	Mood   Mood   `json:"mood"`
	Call   string `json:"call,omitempty"`
	Result string `json:"result,omitempty"`
	Says   string `json:"says"`

	Counts Counts  `json:"counts"`
	Stack  []Place `json:"stack,omitempty"` // outermost first
	Kernel Kernel  `json:"kernel"`
}

// Counts are totals since the start.
type Counts struct {
	Useful int `json:"useful"`
	Wasted int `json:"wasted"` // calls that said EAGAIN, and waits that neither slept nor found anything
	Handed int `json:"handed"` // descriptors given to the kernel to watch
}

// Add counts calls that returned in this mood.
func (c *Counts) Add(mood Mood, calls int) {
	if mood == Wasted {
		c.Wasted += calls
	} else {
		c.Useful += calls
	}
}

// A Place is a line of source.
type Place struct {
	Func string `json:"func"`
	File string `json:"file"` // from the top of the course
	Line int    `json:"line"`
	// Plumbing marks a function that only wraps the call. The viewer opens on
	// the innermost place that does not.
	Plumbing bool `json:"plumbing,omitempty"`
}

// Kernel is what the kernel holds for the program.
type Kernel struct {
	Descriptors []Descriptor `json:"descriptors,omitempty"`
	Watcher     *Watcher     `json:"watcher,omitempty"`
}

// A Descriptor is a socket or a pipe, or all the idle clients' sockets at once.
type Descriptor struct {
	Name    string   `json:"name"`
	FD      string   `json:"fd,omitempty"`    // a number, or a range
	Named   bool     `json:"named,omitempty"` // by this frame's call
	Ready   string   `json:"ready,omitempty"` // "read", "write" or "read+write"
	Note    string   `json:"note,omitempty"`
	Listens bool     `json:"listens,omitempty"`
	Backlog []string `json:"backlog,omitempty"`
	Receive *Buffer  `json:"receive,omitempty"`
	Send    *Buffer  `json:"send,omitempty"`
}

// A Buffer is the start of some bytes, with one character for each.
type Buffer struct {
	Text string `json:"text"`
	Used int    `json:"used"`
	Size int    `json:"size"`
}

// A Watcher is an epoll instance or the like, or else the sets of a call of select.
type Watcher struct {
	Name      string   `json:"name"`
	Kept      bool     `json:"kept,omitempty"` // between calls
	Interests []Row    `json:"interests,omitempty"`
	Ready     []string `json:"ready,omitempty"`
}

// A Row is a descriptor's name, and something about it.
type Row struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
