//go:build !solution

package main

import (
	"bytes"

	"eventloop/step07-full-loop/kvserver"
	"eventloop/step07-full-loop/store"
)

// commands are added to the server's table.
var commands = []kvserver.Command{
	{Name: "cas", Arity: 4, Run: compareAndSet, Usage: "key old new"},
}

func compareAndSet(call *kvserver.Call) error {
	key, old, next := call.Args[1], call.Args[2], call.Args[3]
	value, found, err := call.Store.Get(key)
	if err != nil {
		return err
	}
	if !found || !bytes.Equal(value, old) {
		call.Reply.Int(0)
		return nil
	}
	call.Store.Set(key, next, store.KeepDeadline)
	call.Reply.Int(1)
	return nil
}
