//go:build exercise

package main

import (
	"bufio"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/08-redis-server.md#in"
	for _, c := range []struct {
		fact   string
		script []string // "request => reply"
	}{
		{"a value that matches is replaced", []string{"SET k a => +OK", "CAS k a b => :1", "GET k => $1\r\nb"}},
		{"any other value is left alone", []string{"SET k a => +OK", "cas k A b => :0", "GET k => $1\r\na"}},
		{"a missing key is not an empty string", []string{
			`CAS k "" b => :0`, "EXISTS k => :0", `SET k "" => +OK`, `CAS k "" b => :1`,
		}},
		{"a list is the wrong type", []string{
			"RPUSH k a => :1", "CAS k a b => -WRONGTYPE Operation against a key holding the wrong kind of value",
		}},
		{"it takes exactly three arguments", []string{
			"CAS k a => -ERR wrong number of arguments for 'cas' command",
			"CAS k a b c => -ERR wrong number of arguments for 'cas' command",
		}},
	} {
		check.Serving(t, c.fact, func(t *testing.T, s check.Server) {
			t.Helper()
			converse(t, s, c.script)
		})
	}
	check.Serving(t, "the key keeps its time to live", func(t *testing.T, s check.Server) {
		t.Helper()
		converse(t, s, []string{"SET k a EX 1000 => +OK", "CAS k a b => :1"})
		// PERSIST says 1 only if there was a deadline to remove.
		if s.Dial().Ask("PERSIST k\r\n", ":1\r\n") != nil {
			check.Fail(t, "after SET k a EX 1000 and CAS k a b, k still expires", "it no longer has an expiry\n"+
				"this often means that Set was given store.NoDeadline, which removes it, and not store.KeepDeadline")
		}
	})
}

// converse follows each request with a PING, which shows where its reply
// ends: so no reply, or two, is noticed at once.
func converse(t *testing.T, s check.Server, script []string) {
	t.Helper()
	c := s.Dial()
	replies := bufio.NewReader(c)
	for _, line := range script {
		request, want, _ := strings.Cut(line, " => ")
		check.NoError(t, "the server takes "+request, c.Send([]byte(request+"\r\nPING\r\n")))
		steptest.Must(t, c.SetReadDeadline(time.Now().Add(check.Patience)))
		got, ended := "", false
		for !ended {
			more, err := replies.ReadString('\n')
			check.NoError(t, "a reply to "+request, err)
			got, ended = strings.CutSuffix(got+more, "+PONG\r\n")
		}
		check.Equal(t, "the reply to "+request, got, want+"\r\n")
	}
}
