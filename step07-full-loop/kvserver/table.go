package kvserver

import "eventloop/step07-full-loop/store"

// builtins is the command table. To add a command, write its function and add a
// row. Lookup goes in this order, so the busiest commands come first.
func builtins() []Command {
	return []Command{
		// cmd_string.go
		{Name: "get", Arity: 2, Run: get, Usage: "key"},
		{Name: "set", Arity: -3, Run: set, Usage: "key value [NX|XX] [GET] [EX|PX|EXAT|PXAT time|KEEPTTL]"},
		{Name: "setex", Arity: 4, Run: setEx(seconds), Usage: "key seconds value"},
		{Name: "psetex", Arity: 4, Run: setEx(milliseconds), Usage: "key milliseconds value"},
		{Name: "mget", Arity: -2, Run: mget, Usage: "key [key ...]"},
		{Name: "mset", Arity: -3, Run: mset, Usage: "key value [key value ...]"},
		{Name: "incr", Arity: 2, Run: increment(+1), Usage: "key"},
		{Name: "decr", Arity: 2, Run: increment(-1), Usage: "key"},
		{Name: "incrby", Arity: 3, Run: increment(+1), Usage: "key increment"},
		{Name: "decrby", Arity: 3, Run: increment(-1), Usage: "key decrement"},

		// cmd_keys.go
		{Name: "del", Arity: -2, Run: del, Usage: "key [key ...]"},
		{Name: "exists", Arity: -2, Run: exists, Usage: "key [key ...]"},
		{Name: "type", Arity: 2, Run: typeOf, Usage: "key"},
		{Name: "keys", Arity: 2, Run: keys, Usage: "pattern"},
		{Name: "scan", Arity: -2, Run: scan, Usage: "cursor [MATCH pattern] [COUNT count] [TYPE type]"},
		{Name: "dbsize", Arity: 1, Run: dbSize},
		{Name: "flushdb", Arity: -1, Run: flushAll, Usage: "[ASYNC|SYNC]"},
		{Name: "flushall", Arity: -1, Run: flushAll, Usage: "[ASYNC|SYNC]"},

		// cmd_expire.go
		{Name: "expire", Arity: -3, Run: expire(seconds), Usage: "key seconds [NX|XX|GT|LT]"},
		{Name: "pexpire", Arity: -3, Run: expire(milliseconds), Usage: "key milliseconds [NX|XX|GT|LT]"},
		{Name: "ttl", Arity: 2, Run: ttl(seconds), Usage: "key"},
		{Name: "pttl", Arity: 2, Run: ttl(milliseconds), Usage: "key"},
		{Name: "persist", Arity: 2, Run: persist, Usage: "key"},

		// cmd_list.go and cmd_block.go
		{Name: "lpush", Arity: -3, Run: push(store.Left), Usage: "key element [element ...]"},
		{Name: "rpush", Arity: -3, Run: push(store.Right), Usage: "key element [element ...]"},
		{Name: "lpop", Arity: -2, Run: pop(store.Left), Usage: "key [count]"},
		{Name: "rpop", Arity: -2, Run: pop(store.Right), Usage: "key [count]"},
		{Name: "llen", Arity: 2, Run: llen, Usage: "key"},
		{Name: "lrange", Arity: 4, Run: lrange, Usage: "key start stop"},
		{Name: "blpop", Arity: -3, Run: blockingPop(store.Left), Usage: "key [key ...] timeout"},
		{Name: "brpop", Arity: -3, Run: blockingPop(store.Right), Usage: "key [key ...] timeout"},

		// cmd_multi.go
		{Name: "multi", Arity: 1, Run: multi, neverQueued: true},
		{Name: "exec", Arity: 1, Run: exec, neverQueued: true},
		{Name: "discard", Arity: 1, Run: discard, neverQueued: true},

		// cmd_pubsub.go
		{Name: "publish", Arity: 3, Run: publish, Usage: "channel message"},
		{Name: "subscribe", Arity: -2, Run: subscribe, Usage: "channel [channel ...]", whileSubscribed: true},
		{Name: "unsubscribe", Arity: -1, Run: unsubscribe, Usage: "[channel ...]", whileSubscribed: true},

		// cmd_connection.go
		{Name: "ping", Arity: -1, Run: ping, Usage: "[message]", whileSubscribed: true},
		{Name: "echo", Arity: 2, Run: echo, Usage: "message"},
		{Name: "quit", Arity: -1, Run: quit, neverQueued: true, whileSubscribed: true},
		{Name: "hello", Arity: -1, Run: hello, Usage: "[2|3 [SETNAME name]]"},
		{Name: "select", Arity: 2, Run: selectDB, Usage: "0"},
		{Name: "client|id", Arity: 2, Run: clientID},
		{Name: "client|getname", Arity: 2, Run: clientGetName},
		{Name: "client|setname", Arity: 3, Run: clientSetName, Usage: "name"},
		{Name: "client|setinfo", Arity: 4, Run: clientSetInfo, Usage: "LIB-NAME|LIB-VER value"},

		// cmd_info.go
		{Name: "info", Arity: -1, Run: info, Usage: "[section ...]"},
		{Name: "config|get", Arity: -3, Run: configGet, Usage: "pattern [pattern ...]"},

		// cmd_help.go
		{Name: "command", Arity: -1, Run: commandInfo},
		{Name: "command|info", Arity: -2, Run: commandInfo, Usage: "[name ...]"},
		{Name: "command|docs", Arity: -2, Run: commandDocs, Usage: "[name ...]"},
		{Name: "command|count", Arity: 2, Run: commandCount},
		{Name: "command|help", Arity: 2, Run: help},
		{Name: "client|help", Arity: 2, Run: help},
		{Name: "config|help", Arity: 2, Run: help},
	}
}
