//go:build exercise

package wrongreply

import (
	"fmt"
	"testing"

	"eventloop/docs/kit/check"
)

// A checkWorld plays the loop, and a database that answers only when told to.
type checkWorld struct {
	*server
	sent     check.Log
	finished chan struct{}
	posted   chan func()
}

func checkNewWorld() *checkWorld {
	w := &checkWorld{finished: make(chan struct{}), posted: make(chan func())}
	w.server = &server{
		clients: map[int]*client{},
		query:   func(question string) string { <-w.finished; return question },
		post:    func(f func()) { w.posted <- f },
		send:    func(fd int, text string) { w.sent.Note(fmt.Sprintf("to %d: %s", fd, text)) },
	}
	return w
}

func (w *checkWorld) finishQueries(n int) {
	close(w.finished)
	for range n {
		(<-w.posted)()
	}
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/10-your-own-programs.md#a-slow-job"
	check.That(t, "a client gets its answer, and the loop does not wait for it", func(t *testing.T) {
		t.Helper()
		w := checkNewWorld()
		w.onAccept(7, "Alice")
		w.onRequest(7, "balance")
		w.onRequest(7, "balance")
		w.finishQueries(2)
		w.sent.Expect(t, "sent after two requests", "to 7: Alice's balance", "to 7: Alice's balance")
	})
	check.That(t, "nothing is sent to a closed descriptor", func(t *testing.T) {
		t.Helper()
		w := checkNewWorld()
		w.onAccept(7, "Alice")
		w.onRequest(7, "balance")
		w.onHangUp(7)
		w.finishQueries(1)
		w.sent.Expect(t, "sent after Alice has left")
	})
	check.That(t, "an answer goes only to the connection that asked", func(t *testing.T) {
		t.Helper()
		for _, next := range []string{"Bob", "Alice"} {
			w := checkNewWorld()
			w.onAccept(7, "Alice")
			w.onRequest(7, "balance")
			w.onHangUp(7)
			w.onAccept(7, next)
			w.onRequest(7, "address")
			w.finishQueries(2)
			w.sent.Expect(t, "sent when Alice asks and leaves, and "+next+" connects and asks", "to 7: "+next+"'s address")
		}
	})
}
