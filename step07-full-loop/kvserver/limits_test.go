package kvserver

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestALaggingSubscriberCanStillUnsubscribe(t *testing.T) {
	f := start(t, Config{})
	subscriber := f.dial()
	subscriber.ask("SUBSCRIBE a\n", "*3\r\n$9\r\nsubscribe\r\n$1\r\na\r\n:1\r\n")
	f.dial().ask(array("PUBLISH", "a", large()), ":1\r\n")
	f.awaitSession("a lag", func(s *session) bool { return s.stalled && s.out.Len() >= pauseOutput })
	subscriber.send("UNSUBSCRIBE\n")
	f.await("the channel to be empty", func(s *server) bool { return len(s.subscribers) == 0 })
}

func TestReadsAndWritesEachPutOffTheIdleTimeout(t *testing.T) {
	f := start(t, Config{Hz: 1})
	c := f.dial()
	for _, exchange := range []struct {
		request, reply string
		takes          time.Duration
	}{
		{"BLPOP none 0.05\n", "*-1\r\n", 50 * time.Millisecond}, // a write, long after the read
		{"\n", "", 0}, // a read with no write
	} {
		earliest := time.Since(f.server.started) + exchange.takes
		c.ask(exchange.request, exchange.reply)
		f.await(fmt.Sprintf("%q to count as activity", exchange.request), func(s *server) bool {
			for _, c := range s.clients {
				return c.lastActive >= earliest
			}
			return false
		})
	}
}

func TestATransactionLargerThanTheInputLimitDoesNoHarm(t *testing.T) {
	f := start(t, Config{MaxInput: 1000})
	f.dial().ask("MULTI\n"+array("SET", "k", large()[:2000])+"EXEC\n", "+OK\r\n+QUEUED\r\n*1\r\n+OK\r\n")
}

func TestAnMGETPastTheDefaultLimitCopiesNothing(t *testing.T) {
	c := start(t, Config{}).withLargeValue()
	spent := allocatedBy(func() {
		c.send("MGET" + strings.Repeat(" large", 200) + "\n")
		c.rest()
	})
	if spent > 1<<20 {
		t.Errorf("asking for 1,600 MiB cost %d bytes", spent)
	}
}

func TestCostlyCommandsUseUpTheShareOfATurn(t *testing.T) {
	const pipeline = 1000 // few enough to fit in one share by their bytes alone
	for _, request := range []string{"KEYS *x\n", "INFO\n", "PUBLISH a b\n"} {
		f := start(t, Config{})
		f.await(request, func(s *server) bool {
			s.store.Set([]byte(large()[:1<<20]), nil, 0)
			for range 1000 {
				s.subscribers.join(&client{session: &session{isPending: true}}, "a", places{})
			}
			c := &client{session: &session{isPending: true}}
			c.out.Limit = s.config.MaxOutput
			if s.run(c, []byte(strings.Repeat(request, pipeline))); s.budget > 0 {
				t.Errorf("%q ran %d times, and there is still some of its share left", request, s.stats.commands)
			}
			return true
		})
	}
}

func TestRefusedClientsHoldABoundedNumberOfDescriptors(t *testing.T) {
	f := start(t, Config{MaxClients: 1})
	f.dial().ask("PING\n", "+PONG\r\n")
	f.await("a crowd to be lingering", func(s *server) bool {
		s.lingering = maxLingering
		for i := range maxLingering {
			s.clients[-1-i] = &client{fd: -1 - i}
		}
		return true
	})
	f.dial().expectLast(string(refusal))
	f.await("a look", func(s *server) bool {
		if s.lingering != maxLingering {
			t.Errorf("%d clients linger", s.lingering)
		}
		for i := range maxLingering {
			delete(s.clients, -1-i)
		}
		s.lingering = 0
		return true
	})
}

// The clock is read between shares, so this also keeps later commands from seeing an old time.
func TestWorkThatFewBytesAskForUsesUpTheShareOfATurn(t *testing.T) {
	const many = 30_000
	mset := array(append([]string{"MSET"}, slices.Repeat([]string{"k", "v"}, many)...)...)
	var sets, deletes strings.Builder
	for i := range many {
		sets.WriteString(array("SET", fmt.Sprintf("%05d", i), large()[:900]))
		fmt.Fprintf(&deletes, "DEL %05d\n", i)
	}
	for what, c := range map[string]struct{ before, last string }{
		"the end of a long request": {mset[:len(mset)-2], "\r\n"},
		"EXEC":                      {"MULTI\n" + strings.Repeat("SET k v\n", many), "EXEC\n"},
		"compacting shards":         {sets.String() + deletes.String()[:150_000], deletes.String()[150_000:170_000]},
	} {
		start(t, Config{}).await(what, func(s *server) bool {
			client := &client{session: &session{isPending: true}}
			client.out.Limit = s.config.MaxOutput
			for input := []byte(c.before); len(input) > 0; client.out.Reset() {
				input = input[s.run(client, input):]
			}
			if s.run(client, []byte(c.last)); s.budget > 0 {
				t.Errorf("after %s, there is still some of the share left", what)
			}
			return true
		})
	}
}
