// Package kv puts step 07's parser and store behind as few commands as the
// benchmarks need, so that servers built on it differ only in their loop.
package kv

import (
	"time"

	"eventloop/step07-full-loop/kvserver/prefetch"
	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

// A DB answers requests for one goroutine at a time.
type DB struct {
	parser *prefetch.Parser
	keys   *store.Store
}

// New returns a DB with no keys.
func New() *DB {
	keys := store.New()
	return &DB{prefetch.NewParser(keys, resp.DefaultMaxInline, resp.DefaultMaxBulk), keys}
}

// Answer replies to every whole request in input, and returns their size.
// After an error, close the connection.
func (db *DB) Answer(input []byte, at *resp.Progress, w *resp.Writer) (used int, err error) {
	db.keys.SetNow(time.Now().UnixMilli())
	db.parser.Forget()
	for used < len(input) {
		args, size, err := db.parser.Parse(input[used:], at)
		if size == 0 {
			return used, err
		}
		if used += size; len(args) > 0 {
			db.run(args, w)
		}
	}
	return used, nil
}

func (db *DB) run(args [][]byte, w *resp.Writer) {
	switch {
	case len(args) == 2 && resp.IsWord(args[0], "get"):
		if value, found, _ := db.keys.Get(args[1]); found { // there are no lists to make it fail
			w.Bulk(value)
		} else {
			w.Null()
		}
	case len(args) == 3 && resp.IsWord(args[0], "set"):
		db.keys.Set(args[1], args[2], store.NoDeadline)
		w.OK()
	case resp.IsWord(args[0], "ping"):
		w.Status("PONG")
	case resp.IsWord(args[0], "dbsize"):
		w.Int(int64(db.keys.Len()))
	default:
		w.Error("ERR this server knows only GET, SET, PING and DBSIZE")
	}
}
