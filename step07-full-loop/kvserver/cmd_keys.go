package kvserver

import (
	"time"

	"eventloop/step07-full-loop/resp"
)

func del(call *Call) error { return countKeys(call, call.Store.Delete) }

func exists(call *Call) error { return countKeys(call, call.Store.Exists) }

func countKeys(call *Call, found func(key []byte) bool) error {
	var count int64
	for key := range call.Store.Prefetching(call.Args[1:]) {
		if found(key) {
			count++
		}
	}
	call.Reply.Int(count)
	return nil
}

func typeOf(call *Call) error {
	call.Reply.Status(call.Store.Type(call.Args[1]))
	return nil
}

// keys looks at every key while everyone waits, as Redis's does. Charging for
// that at least keeps a pipeline of them from running in one turn.
func keys(call *Call) error {
	start := time.Now()
	matches := call.Store.Keys(call.Args[1])
	call.server.budget -= int(turnShare * time.Since(start).Seconds() * 1000) // a share is a millisecond
	call.Reply.Array(len(matches))
	for _, key := range matches {
		call.Reply.Bulk(key)
	}
	return nil
}

func dbSize(call *Call) error {
	call.Reply.Int(int64(call.Store.Len()))
	return nil
}

func flushAll(call *Call) error {
	for i, mode := range call.Args[1:] {
		if i > 0 || !resp.IsWord(mode, "async") && !resp.IsWord(mode, "sync") {
			return resp.ErrSyntax
		}
	}
	call.Store.Flush()
	call.Reply.OK()
	return nil
}
