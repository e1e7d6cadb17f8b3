//go:build exercise

package main

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { check.Main(m, main) }

type person struct {
	*echocheck.Client
	t    *testing.T
	name string
}

func join(t *testing.T, s check.Server, name string) person {
	t.Helper()
	p := person{s.Dial(), t, name}
	// A fixed size, or the kernel could take a whole backlog off the server's hands.
	steptest.Must(t, p.SetReadBuffer(128<<10))
	p.hears("the greeting", "welcome\n")
	return p
}

func (p person) says(text string) {
	p.t.Helper()
	check.NoError(p.t, "the server takes what "+p.name+" sends", p.Send([]byte(text)))
}

func (p person) hears(what, text string) {
	p.t.Helper()
	check.NoError(p.t, p.name+" hears "+what, p.Expect([]byte(text)))
}

// lectures sends size bytes of lines, at the pace of a listener that keeps up.
func (p person) lectures(listener person, size int) string {
	p.t.Helper()
	const piece = 32 << 10
	text := string(echocheck.Numbered()[:size])
	for at := 0; at < size; at += piece {
		p.says(text[at : at+piece])
		listener.hears("every line, though Cy is not reading", text[at:at+piece])
	}
	return text
}

func (p person) isDropped(why string) {
	p.t.Helper()
	steptest.Must(p.t, p.SetReadDeadline(time.Now().Add(check.Patience)))
	if _, err := io.Copy(io.Discard, p); errors.Is(err, os.ErrDeadlineExceeded) {
		check.Fail(p.t, p.name+" is dropped "+why, "the connection was still open after %v", check.Patience)
	}
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/10-your-own-programs.md#importing-ae"
	that := func(fact string, test func(s check.Server, ann, bob, cy person)) {
		check.Serving(t, fact, func(t *testing.T, s check.Server) {
			t.Helper()
			test(s, join(t, s, "Ann"), join(t, s, "Bob"), join(t, s, "Cy"))
		})
	}
	that("a line goes to everyone but its sender", func(_ check.Server, ann, bob, cy person) {
		ann.says("hello\n")
		bob.hears("Ann's line", "hello\n")
		bob.says("hi\n")
		cy.hears("both lines", "hello\nhi\n")
		ann.hears("Bob's line, and not her own", "hi\n")
	})
	that("an unfinished line is held back", func(_ check.Server, ann, bob, cy person) {
		ann.says("one\ntwo\nthr")
		cy.hears("Ann's whole lines", "one\ntwo\n")
		bob.says("excuse me\n")
		cy.hears("Bob's line, with none of Ann's third", "excuse me\n")
		ann.says("ee\n")
		cy.hears("Ann's third line in one piece", "three\n")
	})
	that("the room outlives those who leave or fail", func(s check.Server, ann, bob, cy person) {
		ann.says("never finis")
		steptest.Must(ann.t, ann.CloseWrite())
		ann.isDropped("at end of file")
		steptest.Must(bob.t, bob.Reset())
		join(cy.t, s, "Di").says("anyone?\n")
		cy.hears("a newcomer's line, and nothing else", "anyone?\n")
	})
	that("a slow reader gets every line, and holds nobody up", func(_ check.Server, ann, bob, cy person) {
		cy.hears("the whole backlog", ann.lectures(bob, maxOwed))
	})
	that("a client that never reads is dropped", func(_ check.Server, ann, bob, cy person) {
		ann.lectures(bob, 4*maxOwed)
		cy.isDropped("once it is owed more than maxOwed")
	})
	that("a line that never ends is not kept for ever", func(_ check.Server, ann, _, _ person) {
		ann.says(strings.Repeat("x", maxLine+1))
		ann.isDropped("once her line passes maxLine")
	})
	that("a quiet room sleeps", func(s check.Server, ann, bob, cy person) {
		backlog := ann.lectures(bob, maxOwed)
		const cause = "a client's ae.Writable event is still there when it is owed nothing"
		s.Sleeps("while Bob has caught up and Cy is not reading", cause)
		cy.hears("the whole backlog", backlog)
		s.Sleeps("once everyone has caught up", cause)
	})
}
