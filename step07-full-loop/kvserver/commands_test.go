package kvserver

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// These pin the main lines with no outside program. The corners are compared
// with a real Redis in docs/lab/compat. Each line is "request -> reply", with |
// for CRLF.
var dialogues = map[string]string{
	"strings": `
		SET k v NX -> +OK
		SET k w NX -> $-1
		SET k w XX GET -> $1|v
		SET k w NX XX -> -ERR syntax error
		MSET a 1 b 2 -> +OK
		MSET a 1 b -> -ERR wrong number of arguments for 'mset' command
		MGET a none k -> *3|$1|1|$-1|$1|w
		INCRBY a 41 -> :42
		DECR fresh -> :-1
		INCR k -> -ERR value is not an integer or out of range
		INCRBY a 9223372036854775807 -> -ERR increment or decrement would overflow`,
	"keys": `
		MSET one 1 two 2 -> +OK
		EXISTS one one none -> :2
		KEYS t?[a-z] -> *1|$3|two
		SCAN 0 MATCH t* COUNT 5 TYPE String -> *2|$1|0|*1|$3|two
		SCAN 0 TYPE list -> *2|$1|0|*0
		SCAN -1 -> -ERR invalid cursor
		SCAN 0 COUNT 0 -> -ERR syntax error
		TYPE one -> +string
		DEL one none -> :1
		DBSIZE -> :1
		FLUSHALL -> +OK
		TYPE two -> +none`,
	"expiry, with time held still by a transaction": `
		MULTI -> +OK
		SETEX k 100 v -> +QUEUED
		SET k w KEEPTTL -> +QUEUED
		EXPIRE k 50 GT -> +QUEUED
		PTTL k -> +QUEUED
		EXPIRE k 9000000000000000 -> +QUEUED
		TTL k -> +QUEUED
		EXEC -> *6|+OK|+OK|:0|:100000|:1|:9000000000000000
		EXPIRE k 9223372036854775807 -> -ERR invalid expire time in 'expire' command
		PERSIST k -> :1
		TTL k -> :-1
		SET k v PXAT 1 -> +OK
		TTL k -> :-2`,
	"lists": `
		RPUSH l b c -> :2
		LPUSH l a -> :3
		LRANGE l -100 1 -> *2|$1|a|$1|b
		GET l -> -WRONGTYPE Operation against a key holding the wrong kind of value
		BRPOP none l 0 -> *2|$1|l|$1|c
		RPOP l 5 -> *2|$1|b|$1|a
		LLEN l -> :0
		LPOP l -> $-1
		LPOP l 1 -> *-1
		BLPOP l -1 -> -ERR timeout is negative
		BLPOP l 1e300 -> -ERR timeout is out of range`,
	"transactions": `
		MULTI -> +OK
		SET k v -> +QUEUED
		INCR k -> +QUEUED
		BLPOP none 0 -> +QUEUED
		EXEC -> *3|+OK|-ERR value is not an integer or out of range|*-1
		MULTI -> +OK
		DEL k -> +QUEUED
		NOSUCH a -> -ERR unknown command 'NOSUCH', with args beginning with: 'a' ` + `
		EXEC -> -EXECABORT Transaction discarded because of previous errors.
		DISCARD -> -ERR DISCARD without MULTI
		GET k -> $1|v`,
	"a RESP2 subscriber": `
		SUBSCRIBE a a -> *3|$9|subscribe|$1|a|:1|*3|$9|subscribe|$1|a|:1
		PING -> *2|$4|pong|$0|
		UNSUBSCRIBE -> *3|$11|unsubscribe|$1|a|:0
		UNSUBSCRIBE -> *3|$11|unsubscribe|$-1|:0
		PUBLISH a b -> :0`,
	"RESP3": `
		HELLO 3 SETNAME me -> %7|$6|server|$5|redis|$7|version|$5|7.2.0|$5|proto|:3|$2|id|:1|` +
		`$4|mode|$10|standalone|$4|role|$6|master|$7|modules|*0
		CLIENT GETNAME -> $2|me
		GET none -> _
		CONFIG GET MaxClients maxc* -> %1|$10|MaxClients|$5|10000
		CONFIG GET MAXC* maxclients -> %1|$10|maxclients|$5|10000
		SUBSCRIBE a -> >3|$9|subscribe|$1|a|:1
		PUBLISH a b -> :1|>3|$7|message|$1|a|$1|b`,
	"connections": `
		SELECT 0 -> +OK
		SELECT 1 -> -ERR DB index is out of range
		HELLO 4 -> -NOPROTO unsupported protocol version
		CLIENT KILL -> -ERR unknown subcommand 'KILL'. Try CLIENT HELP.
		CONFIG HELP -> *2|+CONFIG GET pattern [pattern ...]|+CONFIG HELP
		COMMAND INFO get none -> *2|*10|$3|get|:2|*0|:0|:0|:0|*0|*0|*0|*0|$-1`,
}

func TestDialogues(t *testing.T) {
	for name, dialogue := range dialogues {
		t.Run(name, func(t *testing.T) {
			c := start(t, Config{}).dial()
			for line := range strings.SplitSeq(dialogue, "\n\t\t") {
				if request, reply, ok := strings.Cut(line, " -> "); ok {
					t.Log(request)
					c.ask(request+"\r\n", strings.ReplaceAll(reply+"|", "|", "\r\n"))
				}
			}
			c.send("QUIT\r\nPING\r\n")
			c.expectLast("+OK\r\n")
		})
	}
}

func TestConfigAddsCommands(t *testing.T) {
	strlen := Command{Name: "StrLen", Arity: 2, Run: func(call *Call) error {
		value, found, err := call.Store.Get(call.Args[1])
		if err != nil {
			return err
		} else if !found {
			return errors.New("no such key")
		}
		call.Reply.Int(int64(len(value)))
		return nil
	}}
	c := start(t, Config{Commands: []Command{strlen}}).dial()
	c.ask("SET k four\nMULTI\nstrlen k\nSTRLEN none\nEXEC\n",
		"+OK\r\n+OK\r\n+QUEUED\r\n+QUEUED\r\n*2\r\n:4\r\n-ERR no such key\r\n")
	c.ask("STRLEN\n", "-ERR wrong number of arguments for 'strlen' command\r\n")
}

func TestABadConfigIsRefused(t *testing.T) {
	for _, config := range []Config{
		{Hz: 501}, {MaxOutput: -1},
		{Commands: []Command{{Name: "x", Arity: 1}}},
		{Commands: []Command{{Name: "get|x", Arity: 2, Run: get}}},
	} {
		if Serve(t.Context(), nil, nil, config) == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestInfoGivesRealFigures(t *testing.T) {
	f := start(t, Config{})
	f.dial().send("BLPOP none 0\n")
	f.awaitBlocked(1)
	c := f.dial()
	c.ask("MSET a 1 b 2\nSET c 3 PX 1\n", "+OK\r\n+OK\r\n")
	f.await("the key to expire", func(s *server) bool { return s.store.Len() == 2 })
	c.send("INFO\nQUIT\n")
	want := map[string]string{
		"connected_clients": "2", "blocked_clients": "1", "total_connections_received": "2",
		"total_commands_processed": "3", "expired_keys": "1", "db0": "keys=2,expires=0,avg_ttl=0",
		"multiplexing_api": f.server.loop.Backend(),
	}
	got := map[string]string{}
	for line := range strings.SplitSeq(c.rest(), "\r\n") {
		if name, value, _ := strings.Cut(line, ":"); want[name] != "" {
			got[name] = value
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnExpiredKeyIsGoneBeforeServerCronRuns(t *testing.T) {
	c := start(t, Config{Hz: 1}).dial()
	c.ask("SET k v PX 1\nBLPOP none 0.005\nGET k\n", "+OK\r\n*-1\r\n$-1\r\n")
}

func TestMassExpiryIsSpreadOverTurns(t *testing.T) {
	const count = 200_000
	f := start(t, Config{Hz: 1})
	f.await("the keys to be set", func(s *server) bool {
		for i := range count {
			s.store.Set(fmt.Append(nil, i), nil, 1)
		}
		s.serverCron()
		if left := s.store.Len(); left == 0 {
			t.Error("one serverCron removed them all")
		} else if !s.sweeping {
			t.Error("the rest are left for the next serverCron")
		}
		return true
	})
	f.await("the keys to be removed", func(s *server) bool { return s.store.Len() == 0 })
}

func TestOnlyAClientWithNothingToWaitForTimesOut(t *testing.T) {
	f := start(t, Config{IdleTimeout: 200 * time.Millisecond, Hz: 100})
	waiter := f.dial()
	waiter.send("BLPOP jobs 0\n")
	subscriber := f.dial()
	subscriber.ask("SUBSCRIBE a\n", "*3\r\n$9\r\nsubscribe\r\n$1\r\na\r\n:1\r\n")
	f.dial().expectLast("")
	f.dial().ask("RPUSH jobs x\nPUBLISH a b\n", ":1\r\n:1\r\n")
	waiter.expect(array("jobs", "x"))
}
