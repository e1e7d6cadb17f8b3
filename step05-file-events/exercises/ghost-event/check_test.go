//go:build exercise

package events

import (
	"testing"

	"golang.org/x/sys/unix"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
)

// proxy has three connections, all with input. The first one's callback
// closes the second, and gives its place to the connection that replace returns.
func proxy(t *testing.T, ran *check.Log, replace func() *steptest.End) *loop {
	t.Helper()
	p, err := poller.New("select") // it reports in descriptor order
	steptest.Must(t, err)
	l := newLoop(p)
	var ends [3]*steptest.End
	for i := range ends {
		var peer *steptest.End
		ends[i], peer = steptest.SocketPair(t)
		peer.Send("x")
	}
	reader := func(name string, e *steptest.End) func() {
		return func() { ran.Note(name); e.Drain() }
	}
	steptest.Must(t, l.add(ends[0].FD, func() {
		reader("first", ends[0])()
		steptest.Must(t, l.remove(ends[1].FD))
		if fresh := replace(); fresh != nil {
			// As a close and an open would, but for certain.
			steptest.Must(t, unix.Dup2(fresh.FD, ends[1].FD))
			steptest.Must(t, l.add(ends[1].FD, reader("new", ends[1])))
		}
	}))
	steptest.Must(t, l.add(ends[1].FD, reader("second", ends[1])))
	steptest.Must(t, l.add(ends[2].FD, reader("third", ends[2])))
	return l
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/05-file-events.md#dispatch"
	check.That(t, "a connection closed by another's callback is not served", func(t *testing.T) {
		t.Helper()
		var ran check.Log
		l := proxy(t, &ran, func() *steptest.End { return nil })
		steptest.Must(t, l.turn(0))
		ran.Expect(t, "callbacks, when three are ready and the first closes the second", "first", "third")
	})
	check.That(t, "a new connection is served when it has input, and not before", func(t *testing.T) {
		t.Helper()
		var ran check.Log
		fresh, peer := steptest.SocketPair(t)
		l := proxy(t, &ran, func() *steptest.End { return fresh })
		steptest.Must(t, l.turn(0))
		ran.Expect(t, "callbacks, when the first also opens a new, silent connection", "first", "third")
		peer.Send("x")
		steptest.Must(t, l.turn(0))
		ran.Expect(t, "callbacks in the next turn, once the new one has input", "new")
	})
}
