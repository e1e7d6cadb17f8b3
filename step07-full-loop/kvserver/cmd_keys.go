package kvserver

import (
	"slices"
	"strconv"
	"strings"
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

// keys looks at every key while everyone waits, as Redis's does.
func keys(call *Call) error {
	defer call.server.chargeSince(time.Now())
	call.replyKeys(call.Store.Keys(call.Args[1]))
	return nil
}

// scan does the same job in parts, and the loop serves others between them.
func scan(call *Call) error {
	defer call.server.chargeSince(time.Now())
	cursor, err := strconv.ParseUint(strings.TrimLeft(string(call.Args[1]), " +"), 10, 64)
	if err != nil {
		return errorf("invalid cursor")
	}
	pattern, count, kind := []byte("*"), int64(10), []byte(nil)
	for option := range slices.Chunk(call.Args[2:], 2) {
		switch {
		case len(option) < 2:
			return resp.ErrSyntax
		case resp.IsWord(option[0], "match"):
			pattern = option[1]
		case resp.IsWord(option[0], "type"):
			kind = append([]byte{}, option[1]...)
		case resp.IsWord(option[0], "count"):
			if count, err = resp.ParseInt(option[1]); err != nil {
				return err
			} else if count < 1 {
				return resp.ErrSyntax
			}
		default:
			return resp.ErrSyntax
		}
	}
	found, next := call.Store.Scan(cursor, count, pattern)
	call.Reply.Array(2)
	call.Reply.BulkString(strconv.FormatUint(next, 10))
	call.replyKeys(slices.DeleteFunc(found, func(key []byte) bool {
		return kind != nil && !resp.IsWord(kind, call.Store.Type(key))
	}))
	return nil
}

func (call *Call) replyKeys(keys [][]byte) {
	call.Reply.Array(len(keys))
	for _, key := range keys {
		call.Reply.BulkShared(key)
	}
}

// chargeSince keeps a pipeline of slow commands from running in one turn.
func (s *server) chargeSince(start time.Time) {
	s.budget -= int(turnShare * time.Since(start) / time.Millisecond)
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
