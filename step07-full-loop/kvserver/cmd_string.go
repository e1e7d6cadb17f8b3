package kvserver

import (
	"math"
	"strconv"

	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

const (
	errOverflow     resp.Error = "ERR increment or decrement would overflow"
	errDecrOverflow resp.Error = "ERR decrement would overflow"
)

func get(call *Call) error {
	value, found, err := call.Store.Get(call.Args[1])
	if err == nil {
		call.replyValue(value, found)
	}
	return err
}

func (call *Call) replyValue(value []byte, found bool) {
	if found {
		call.Reply.BulkShared(value)
	} else {
		call.Reply.Null()
	}
}

func set(call *Call) error {
	key, value := call.Args[1], call.Args[2]
	options, err := parseSetOptions(call.Args[3:])
	if err != nil {
		return err
	}
	deadline := store.NoDeadline
	if options.keepTTL {
		deadline = store.KeepDeadline
	} else if options.expiry != nil {
		if deadline, err = call.deadline(options.time, *options.expiry, 1); err != nil {
			return err
		}
	}
	if options.get {
		if err := get(call); err != nil {
			return err
		}
	}
	allowed := !options.nx && !options.xx || call.Store.Exists(key) == options.xx
	if allowed && options.expiry != nil && deadline <= call.Store.Now() {
		call.Store.Delete(key)
	} else if allowed {
		call.Store.SetShared(key, value, deadline)
	}
	switch {
	case options.get: // the old value was the reply
	case allowed:
		call.Reply.OK()
	default:
		call.Reply.Null()
	}
	return nil
}

type setOptions struct {
	nx, xx, get, keepTTL bool
	expiry               *timeFormat
	time                 []byte
}

// parseSetOptions lets an option be repeated, but not joined by its rival.
func parseSetOptions(args [][]byte) (options setOptions, err error) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case resp.IsWord(arg, "nx") && !options.xx:
			options.nx = true
		case resp.IsWord(arg, "xx") && !options.nx:
			options.xx = true
		case resp.IsWord(arg, "get"):
			options.get = true
		case resp.IsWord(arg, "keepttl") && options.expiry == nil:
			options.keepTTL = true
		default:
			format := expiryOption(arg)
			clash := options.keepTTL || options.expiry != nil && options.expiry != format
			if format == nil || clash || i+1 == len(args) {
				return options, resp.ErrSyntax
			}
			i++
			options.expiry, options.time = format, args[i]
		}
	}
	return options, nil
}

func expiryOption(arg []byte) *timeFormat {
	switch {
	case resp.IsWord(arg, "ex"):
		return &seconds
	case resp.IsWord(arg, "px"):
		return &milliseconds
	case resp.IsWord(arg, "exat"):
		return &unixSeconds
	case resp.IsWord(arg, "pxat"):
		return &unixMilliseconds
	}
	return nil
}

func setEx(format timeFormat) func(*Call) error {
	return func(call *Call) error {
		deadline, err := call.deadline(call.Args[2], format, 1)
		if err != nil {
			return err
		}
		call.Store.SetShared(call.Args[1], call.Args[3], deadline)
		call.Reply.OK()
		return nil
	}
}

func mget(call *Call) error {
	values, size := make([][]byte, 0, len(call.Args)-1), 0
	for key := range call.Store.Prefetching(call.Args[1:]) {
		value, _, _ := call.Store.Get(key) // a list counts as missing
		values, size = append(values, value), size+len(value)
	}
	// Naming one large value many times can ask for any amount, so check it first.
	call.Reply.Fits(size)
	call.Reply.Array(len(values))
	for _, value := range values {
		call.replyValue(value, value != nil)
	}
	return nil
}

func mset(call *Call) error {
	if len(call.Args)%2 == 0 {
		return call.command.wrongArity()
	}
	for i := 1; i < len(call.Args); i += 2 {
		call.Store.SetShared(call.Args[i], call.Args[i+1], store.NoDeadline)
	}
	call.Reply.OK()
	return nil
}

// increment is INCR and INCRBY with a sign of +1, and DECR and DECRBY with -1.
func increment(sign int64) func(*Call) error {
	return func(call *Call) error {
		if len(call.Args) == 2 {
			return add(call, sign)
		}
		amount, err := resp.ParseInt(call.Args[2])
		if err != nil {
			return err
		} else if sign < 0 && amount == math.MinInt64 {
			return errDecrOverflow
		}
		return add(call, sign*amount)
	}
}

func add(call *Call, amount int64) error {
	key := call.Args[1]
	text, found, err := call.Store.Get(key)
	var old int64
	if found {
		old, err = resp.ParseInt(text)
	}
	if err != nil {
		return err
	}
	sum := old + amount
	if (sum < old) != (amount < 0) {
		return errOverflow
	}
	var digits [20]byte
	call.Store.Set(key, strconv.AppendInt(digits[:0], sum, 10), store.KeepDeadline)
	call.Reply.Int(sum)
	return nil
}
