// Package story turns a traced scene into something a person can follow. It
// keeps the calls that matter ([Distil]), stores them ([Recording]), and gives
// each a sentence ([Tell]).
package story

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"eventloop/docs/kit/recording"
	"eventloop/docs/lab/internal/scene"
)

// A Kind says what an event is. Calls that differ only in name, such as accept
// and accept4, share one.
type Kind string

// The kinds of event.
const (
	Socket      Kind = "socket"
	Bind        Kind = "bind"
	Listen      Kind = "listen"
	Pipe        Kind = "pipe"
	EpollCreate Kind = "epoll_create"
	EpollCtl    Kind = "epoll_ctl"
	EpollWait   Kind = "epoll_wait"
	Select      Kind = "select"
	Poll        Kind = "poll"
	Accept      Kind = "accept"
	Read        Kind = "read"
	Write       Kind = "write"
	Close       Kind = "close"
	Spin        Kind = "spin" // a run of calls that all said EAGAIN
	More        Kind = "more" // the rest of an act that is too long to tell
	Signal      Kind = "signal"
	Exit        Kind = "exit"
	Killed      Kind = "killed"
)

// Descriptors go by name, because their numbers change from run to run. The
// clients' names are [scene.Clients].
const (
	listener = "listener"
	epoll    = "epoll"
	stdout   = "stdout"
	wakeup   = "wakeup"
	writeEnd = ".w" // added to a pipe's name
)

// forEver is the timeout of a wait that has none.
const forEver = -1

// An Event is one call, or several alike.
type Event struct {
	Act   int      `json:"act"` // in which it returned
	Kind  Kind     `json:"kind"`
	FDs   []string `json:"fds,omitempty"`   // what it acted on or made
	Count int      `json:"count,omitempty"` // of calls, if more than one

	Slept      bool `json:"slept,omitempty"` // it began in an earlier act
	Unfinished bool `json:"unfinished,omitempty"`
	Timeout    *int `json:"timeout,omitempty"` // in milliseconds, or forEver; nil if strace did not show it
	Asked      Sets `json:"asked,omitzero"`    // of select, poll or epoll_ctl
	Ready      Sets `json:"ready,omitzero"`

	Op     string `json:"op,omitempty"` // ADD, MOD or DEL; or a signal's name
	Edge   bool   `json:"edge,omitempty"`
	Size   int    `json:"size,omitempty"` // offered to write
	Result int    `json:"result,omitempty"`
	Errno  string `json:"errno,omitempty"`
	Data   string `json:"data,omitempty"` // short ones only, escaped as in Go source
}

func (e Event) waits() bool    { return e.Kind == Select || e.Kind == Poll || e.Kind == EpollWait }
func (e Event) timedOut() bool { return e.waits() && !e.Unfinished && e.Ready.size() == 0 }
func (e Event) calls() int     { return max(e.Count, 1) }

// timeout is negative for a wait that has none, or none that is known.
func (e Event) timeout() time.Duration {
	if e.Timeout == nil {
		return forEver
	}
	return time.Duration(*e.Timeout) * time.Millisecond
}

// fd returns the event's first descriptor, or "".
func (e Event) fd() string {
	if len(e.FDs) == 0 {
		return ""
	}
	return e.FDs[0]
}

// A Recording is what one server did during the scene.
type Recording struct {
	Name   string  `json:"name"`
	Title  string  `json:"title"`
	Events []Event `json:"-"`
}

// Tidy reports whether chance kept out of the recording. On a busy machine a
// timer may tick in the wrong act, Stop may be noticed before it wakes the loop,
// and a spinning server may find the room that a late acknowledgement makes.
func (r Recording) Tidy() bool {
	ticks, rung := 0, false
	for i, e := range r.Events {
		retry := e.Kind == Write && i > 0 && r.Events[i-1].Kind == Spin
		switch {
		case retry && (e.Act < scene.Drain || e.Result < e.Size):
			return false
		case e.timedOut() && e.Act == scene.Quiet:
			ticks++
		case e.Act < scene.Quiet && (e.timedOut() || e.fd() == stdout && strings.HasPrefix(e.Data, "clients: ")):
			return false
		case e.Kind == Write && e.fd() == wakeup+writeEnd:
			rung = true
		case slices.Contains(e.Ready.Read, wakeup):
			rung = false
		}
	}
	return ticks <= 1 && !rung
}

// Encode returns the recording as lines of JSON: a heading, then the events.
func (r Recording) Encode() ([]byte, error) { return recording.EncodeLines(r, r.Events) }

// Committed returns the path, from the top of the course, of a subject's recording.
func Committed(name string) string { return "docs/traces/" + name + ".jsonl" }

// LoadCommitted reads that file.
func LoadCommitted(root, name string) (Recording, error) {
	r, err := Load(filepath.Join(root, Committed(name)))
	if err != nil {
		return r, fmt.Errorf("%w; make traces remakes the recordings", err)
	}
	return r, nil
}

// Load reads a file that holds an encoded recording.
func Load(path string) (Recording, error) {
	f, err := os.Open(path)
	if err != nil {
		return Recording{}, err
	}
	defer f.Close()
	decoder := json.NewDecoder(f)
	decoder.DisallowUnknownFields()
	var r Recording
	if err := decoder.Decode(&r); err != nil {
		return Recording{}, fmt.Errorf("%s: %w", path, err)
	}
	for act := 0; ; {
		var e Event
		switch err := decoder.Decode(&e); {
		case errors.Is(err, io.EOF) && act == scene.Stop:
			return r, nil
		case errors.Is(err, io.EOF):
			return Recording{}, fmt.Errorf("%s ends before the scene does", path)
		case err != nil:
			return Recording{}, fmt.Errorf("%s: %w", path, err)
		case e.Act < act || e.Act > scene.Stop:
			return Recording{}, fmt.Errorf("%s: act %d is out of place", path, e.Act)
		}
		act, r.Events = e.Act, append(r.Events, e)
	}
}
