//go:build !solution

package main

import "eventloop/step07-full-loop/kvserver"

// commands are added to the server's table.
var commands = []kvserver.Command{
	// TODO: add a row for CAS. This one is an example.
	{Name: "strlen", Arity: 2, Run: strlen, Usage: "key"},
}

func strlen(call *kvserver.Call) error {
	value, _, err := call.Store.Get(call.Args[1])
	if err != nil {
		return err
	}
	call.Reply.Int(int64(len(value)))
	return nil
}
