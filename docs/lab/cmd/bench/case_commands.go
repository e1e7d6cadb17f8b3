package main

import "strconv"

// A command is timed over calls numbered from 0, after as many setup calls.
type command struct {
	name        string
	setup, call func(i int) call
}

var commandsCase = benchCase{
	name: "commands", title: "CPU per command in ns: one client, pipeline 256, small inputs",
	run: func(t *trial) {
		const depth = 256 // so that the cost of waking does not hide the command's
		for _, c := range commands() {
			if !t.only.MatchString(c.name) {
				continue
			}
			n := depth * t.size(40)
			if slowInRedis[c.name] {
				n = depth * t.size(2)
			}
			t.once(ask(okay, "FLUSHALL"))
			if c.setup != nil {
				t.fill(n, c.setup)
			}
			t.record(c.name, float64(t.cpu(func() { t.pipeline(n, depth, c.call) }))/float64(n))
		}
	},
}

// These get fewer calls, or they would take most of the case's time.
var slowInRedis = map[string]bool{"INFO": true, "SET FLUSHDB": true, "SET FLUSHALL": true}

// keyed makes calls of the form NAME KEY ARGS..., each on a key of its own.
func keyed(want, name string, args ...string) func(int) call {
	return func(i int) call { return ask(want, append([]string{name, key(i)}, args...)...) }
}

func commands() []command {
	one, expiring := integer(1), keyed(okay, "SET", "value", "EX", "100000")
	counter := keyed(okay, "SET", "10")
	pushed := func(i int) call { return ask(integer(i+1), "RPUSH", "list", "item") }
	short := keyed(integer(3), "RPUSH", "a", "b", "c")
	tenKeys := func(i int) call { return setKey(i % 10) }
	ttl := func(name, digits string) func(int) call {
		return func(i int) call { return askLoosely(":"+digits, name, key(i)) }
	}
	nearlyAll := keyed(okay, "SET", "value", "EX", "99999")
	subscription := func(kind string, count int) string { return "*3\r\n" + bulk(kind) + bulk("news") + integer(count) }
	queued := ask(okay, "MULTI").then(ask("+QUEUED\r\n", "SET", "a", "b"))

	return []command{
		{"GET", setKey, getKey},
		{"SET, new key", nil, setKey},
		{"SET, overwriting", setKey, setKey},
		{"SET EX", nil, expiring},
		{"SETEX", nil, keyed(okay, "SETEX", "1000", "value")},
		{"PSETEX", nil, keyed(okay, "PSETEX", "1000000", "value")},
		{"MGET of 2", setKey, func(i int) call { return ask(array(value(i), value(i/2)), "MGET", key(i), key(i/2)) }},
		{"MSET of 2", nil, func(i int) call { return ask(okay, "MSET", key(2*i), "a", key(2*i+1), "b") }},
		{"INCR", counter, keyed(integer(11), "INCR")},
		{"DECR", counter, keyed(integer(9), "DECR")},
		{"INCRBY", counter, keyed(integer(15), "INCRBY", "5")},
		{"DECRBY", counter, keyed(integer(5), "DECRBY", "5")},

		{"DEL", setKey, keyed(one, "DEL")},
		{"EXISTS", setKey, keyed(one, "EXISTS")},
		{"TYPE", setKey, keyed("+string\r\n", "TYPE")},
		{"KEYS, among 10", tenKeys, same(ask(array(key(7)), "KEYS", "*7"))},
		{"SCAN, among 10", tenKeys, same(ask("*2\r\n$1\r\n0\r\n"+array(key(7)), "SCAN", "0", "MATCH", "*7", "COUNT", "100"))},
		{"DBSIZE", tenKeys, same(ask(integer(10), "DBSIZE"))},
		{"SET FLUSHDB", nil, same(setKey(0).then(ask(okay, "FLUSHDB")))},
		{"SET FLUSHALL", nil, same(setKey(0).then(ask(okay, "FLUSHALL")))},

		{"EXPIRE", setKey, keyed(one, "EXPIRE", "1000")},
		{"PEXPIRE", setKey, keyed(one, "PEXPIRE", "1000000")},
		{"TTL", nearlyAll, ttl("TTL", "999")},
		{"PTTL", nearlyAll, ttl("PTTL", "999")},
		{"PERSIST", expiring, keyed(one, "PERSIST")},

		{"LPUSH", nil, func(i int) call { return ask(integer(i+1), "LPUSH", "list", strconv.Itoa(i)) }},
		{"RPUSH", nil, pushed},
		{"RPUSH, new list", nil, short},
		{"LPOP", pushed, same(ask(bulk("item"), "LPOP", "list"))},
		{"RPOP", pushed, same(ask(bulk("item"), "RPOP", "list"))},
		{"LLEN", short, keyed(integer(3), "LLEN")},
		{"LRANGE of 3", short, keyed(array("a", "b", "c"), "LRANGE", "0", "-1")},
		{"BLPOP, ready", pushed, same(ask(array("list", "item"), "BLPOP", "list", "1"))},
		{"BRPOP, ready", pushed, same(ask(array("list", "item"), "BRPOP", "list", "1"))},

		{"MULTI SET EXEC", nil, same(queued.then(ask("*1\r\n"+okay, "EXEC")))},
		{"MULTI SET DISCARD", nil, same(queued.then(ask(okay, "DISCARD")))},
		{"PUBLISH to nobody", nil, same(ask(integer(0), "PUBLISH", "news", "hello"))},
		{"SUBSCRIBE UNSUBSCRIBE", nil, same(ask(subscription("subscribe", 1), "SUBSCRIBE", "news").
			then(ask(subscription("unsubscribe", 0), "UNSUBSCRIBE", "news")))},

		{"PING", nil, same(ping)},
		{"ECHO", nil, same(ask(bulk("hello"), "ECHO", "hello"))},
		{"HELLO", nil, same(askLoosely(bulk("proto")+integer(2), "HELLO", "2"))},
		{"SELECT", nil, same(ask(okay, "SELECT", "0"))},
		{"CLIENT ID", nil, same(askLoosely(":", "CLIENT", "ID"))},
		{"CLIENT SETNAME GETNAME", nil, same(ask(okay, "CLIENT", "SETNAME", "me").
			then(ask(bulk("me"), "CLIENT", "GETNAME")))},
		{"CLIENT SETINFO", nil, same(ask(okay, "CLIENT", "SETINFO", "LIB-NAME", "bench"))},
		{"INFO", nil, same(askLoosely("connected_clients:1\r\n", "INFO"))},
		{"CONFIG GET", nil, same(ask(array("hz", "10"), "CONFIG", "GET", "hz"))},
		{"COMMAND COUNT", nil, same(askLoosely(":", "COMMAND", "COUNT"))},
		{"COMMAND INFO", nil, same(askLoosely(bulk("get")+integer(2), "COMMAND", "INFO", "get"))},
		{"COMMAND DOCS", nil, same(askLoosely(bulk("get"), "COMMAND", "DOCS", "get"))},
	}
}
