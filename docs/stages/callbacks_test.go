//go:build exercise

package stages

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
)

func TestStage08Callbacks(t *testing.T) {
	check.Reading = "docs/05-file-events.md#the-idea-a-map-of-callbacks"
	check.Serving(t, "the admin port counts the main port's clients", func(t *testing.T, s check.Server) {
		admin := operator(t, s)
		ask(t, admin, "?", "clients: 0\n", "the second listener is not watched, or its clients are echoed or counted")
		first, second := s.Served(), s.Served()
		ask(t, admin, "?", "clients: 2\n", "the count is not taken when the command arrives")
		ask(t, second, "?", "?", "the main port's clients get the admin's callback")
		first.Close()
		counts(t, admin, 1, "a client that has left is still in the map")
	}, withAdmin...)
	check.Serving(t, "every byte is a command, and unknown ones are ignored", func(t *testing.T, s check.Server) {
		admin := operator(t, s)
		ask(t, admin, "x?\r\n??\n", strings.Repeat("clients: 0\n", 3),
			"only the first byte of a read is looked at, or each reply replaces what is owed and is not added to it")
		must(t, "no reply to other bytes", admin.ExpectNothing(check.Patience/100), "unknown bytes are answered")
	}, withAdmin...)
	check.Serving(t, "an admin that does not read holds nobody up, and loses nothing", func(t *testing.T, s check.Server) {
		const cause = "admin replies are written directly, and not through the bytes that a client is owed"
		c, slow, other := s.Served(), operator(t, s), operator(t, s)
		questions := strings.Repeat("?", 600_000) // their replies are more than a send buffer holds
		questions = questions[:slow.Stall([]byte(questions))]
		for range 100 { // enough turns for the server to read them all
			ask(t, c, "hello\n", "hello\n", cause)
		}
		ask(t, other, "?", "clients: 1\n", cause)
		hear(t, slow, questions, strings.Repeat("clients: 1\n", len(questions)), cause)
	}, withAdmin...)
	check.Serving(t, "it sleeps with both ports open", func(t *testing.T, s check.Server) {
		admin := operator(t, s)
		counts(t, admin, 0, "")
		s.Sleeps("while an admin is silent", "a write callback stays registered when nothing is owed")
		admin.Close()
		s.Sleeps("once an admin has left", "an admin connection is not closed at end of file")
	}, withAdmin...)
}

func TestStage09StaleEvents(t *testing.T) {
	check.Reading = "docs/05-file-events.md#dispatch"
	check.Serving(t, "! closes every client of the main port", func(t *testing.T, s check.Server) {
		admin, clients := operator(t, s), []*echocheck.Client{s.Served(), s.Served(), s.Served()}
		ask(t, admin, "!", "closed: 3\n", "the command is missing, or counts after it has closed them")
		for _, c := range clients {
			must(t, "each client is closed", c.ExpectEOF(), "the clients leave the map, but their descriptors are not closed")
		}
		counts(t, admin, 0, "the closed clients are still in the map")
		ask(t, s.Dial(), "hello\n", "hello\n", "a closed descriptor is still in the loop's map, so its next owner is never added")
	}, withAdmin...)
	for _, old := range []struct {
		fact string
		act  func(*echocheck.Client) error
	}{
		{"input from clients that were closed in the same turn is ignored", func(c *echocheck.Client) error { return c.Send([]byte("old\n")) }},
		{"a reset from the last owner of a number does not close the new one", (*echocheck.Client).Reset},
	} {
		check.Serving(t, old.fact, func(t *testing.T, s check.Server) {
			// If a server takes the events in another order, a count can be right by chance.
			must(t, "the new client is served", bestOfThree(func() (err error) {
				if err = staleEvents(t, s, old.act); err != nil {
					s.Process = another(t, withAdmin...)
				}
				return err
			}), stale)
		}, withAdmin...)
	}
	check.Serving(t, "a client that is reset is no longer counted", func(t *testing.T, s check.Server) {
		const cause = "an event with only EPOLLERR or EPOLLHUP calls no callback, or a failed write does not close the client"
		admin := operator(t, s)
		for _, unread := range [][]byte{nil, echocheck.Numbered()} {
			c := s.Served()
			c.Stall(unread)
			check.NoError(t, "the client can reset its connection", c.Reset())
			counts(t, admin, 0, cause)
		}
		s.Sleeps("after a reset", cause)
	}, withAdmin...)
}

const stale = "the loop acts on an event for a descriptor that an earlier callback in the same turn has closed"

// staleEvents has one wait report a !, a newcomer, and what act does to the old clients.
func staleEvents(t *testing.T, s check.Server, act func(*echocheck.Client) error) error {
	t.Helper()
	const n = 8
	admin := operator(t, s)
	counts(t, admin, 0, "")
	old, err := s.Gather(n, echocheck.Hello)
	check.NoError(t, "eight clients are served", err)
	var newcomer *echocheck.Client
	paused(s, func() {
		send(t, admin, "!")
		newcomer = s.Dial()
		for _, c := range old {
			err = errors.Join(err, act(c))
		}
	})
	check.NoError(t, "the old clients can act while the server is paused", err)
	// A server may take the events in another order, and rightly close the newcomer too.
	reply := hearLine(t, admin, "!", `^closed: \d+\n$`, `the reply "closed: N\n"`, stale)
	send(t, admin, "?") // once this is answered, that turn is over, and new bytes cannot make a stale event true
	hearLine(t, admin, "?", `^clients: \d+\n$`, `the reply "clients: N\n"`, stale)
	ask(t, s.Dial(), "hello\n", "hello\n", stale)
	if reply != fmt.Sprintf("closed: %d\n", n) || child.OnModel() {
		return nil
	}
	return newcomer.RoundTrip("I am new\n")
}
