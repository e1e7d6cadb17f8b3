package kvserver

import (
	"time"

	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

const errNotPositive resp.Error = "ERR value is out of range, must be positive"

func push(end store.End) func(*Call) error {
	return func(call *Call) error {
		key := call.Args[1]
		length, err := call.Store.PushShared(key, end, call.Args[2:]...)
		if err != nil {
			return err
		}
		call.server.signal(key)
		call.Reply.Int(int64(length))
		return nil
	}
}

func pop(end store.End) func(*Call) error {
	return func(call *Call) error {
		if len(call.Args) > 2 {
			return popMany(call, end)
		}
		value, found, err := call.Store.PopShared(call.Args[1], end)
		if err == nil {
			call.replyValue(value, found)
		}
		return err
	}
}

func popMany(call *Call, end store.End) error {
	if len(call.Args) > 3 {
		return call.command.wrongArity()
	}
	key := call.Args[1]
	wanted, err := resp.ParseInt(call.Args[2])
	if err != nil || wanted < 0 {
		return errNotPositive
	}
	list, err := call.Store.List(key)
	if err != nil {
		return err
	} else if list == nil {
		call.Reply.NullArray()
		return nil
	}
	count := int(min(wanted, int64(list.Len())))
	call.Reply.Array(count)
	return call.Store.PopMany(key, end, count, call.Reply.BulkShared)
}

func llen(call *Call) error {
	list, err := call.Store.List(call.Args[1])
	if err == nil {
		call.Reply.Int(int64(list.Len()))
	}
	return err
}

func lrange(call *Call) error {
	defer call.server.chargeSince(time.Now()) // for the walk to the first element
	first, err := resp.ParseInt(call.Args[2])
	if err != nil {
		return err
	}
	last, err := resp.ParseInt(call.Args[3])
	if err != nil {
		return err
	}
	list, err := call.Store.List(call.Args[1])
	if err != nil {
		return err
	}
	length := int64(list.Len())
	if first < 0 {
		first = max(first+length, 0)
	}
	if last < 0 {
		last += length
	}
	last = min(last, length-1)
	if first > last {
		call.Reply.Array(0)
		return nil
	}
	call.Reply.Array(int(last - first + 1))
	for value := range list.Range(int(first), int(last)) {
		call.Reply.BulkShared(value)
	}
	return nil
}
