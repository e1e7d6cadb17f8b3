package kvserver

import (
	"math"

	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

const (
	errNXClash resp.Error = "ERR NX and XX, GT or LT options at the same time are not compatible"
	errGTClash resp.Error = "ERR GT and LT options at the same time are not compatible"
)

// A timeFormat is a way in which a command gives a time. Deadlines are kept in
// milliseconds, since a time.Duration ends at 292 years and Redis's do not.
type timeFormat struct {
	unit     int64 // in milliseconds
	absolute bool  // counted from 1970, not from now
}

var (
	seconds          = timeFormat{unit: 1000}
	milliseconds     = timeFormat{unit: 1}
	unixSeconds      = timeFormat{unit: 1000, absolute: true}
	unixMilliseconds = timeFormat{unit: 1, absolute: true}
)

// deadline reads a time, which must be no less than least.
func (call *Call) deadline(text []byte, format timeFormat, least int64) (int64, error) {
	n, err := resp.ParseInt(text)
	if err != nil {
		return 0, err
	}
	base := call.Store.Now()
	if format.absolute {
		base = 0
	}
	if n < least || n > (math.MaxInt64-base)/format.unit {
		return 0, errorf("invalid expire time in '%s' command", call.command.Name)
	}
	return base + n*format.unit, nil
}

func expire(format timeFormat) func(*Call) error {
	return func(call *Call) error {
		key := call.Args[1]
		only, err := parseConditions(call.Args[3:])
		if err != nil {
			return err
		}
		deadline, err := call.deadline(call.Args[2], format, math.MinInt64/format.unit)
		if err != nil {
			return err
		}
		current, found := call.Store.Deadline(key)
		allowed := found && only.allow(current, deadline)
		if allowed && deadline <= call.Store.Now() {
			call.Store.Delete(key)
		} else if allowed {
			call.Store.SetDeadline(key, deadline)
		}
		call.Reply.Bool(allowed)
		return nil
	}
}

// conditions are EXPIRE's options: the key must have no deadline (NX) or have one
// (XX), and the new one must be greater (GT) or less (LT).
type conditions struct{ nx, xx, gt, lt bool }

func parseConditions(args [][]byte) (only conditions, err error) {
	for _, arg := range args {
		switch {
		case resp.IsWord(arg, "nx"):
			only.nx = true
		case resp.IsWord(arg, "xx"):
			only.xx = true
		case resp.IsWord(arg, "gt"):
			only.gt = true
		case resp.IsWord(arg, "lt"):
			only.lt = true
		default:
			return only, errorf("Unsupported option %s", excerpt(arg, maxExcerpt))
		}
	}
	if only.nx && (only.xx || only.gt || only.lt) {
		return only, errNXClash
	} else if only.gt && only.lt {
		return only, errGTClash
	}
	return only, nil
}

func (only conditions) allow(current, proposed int64) bool {
	if current == store.NoDeadline { // which is later than any
		return !only.xx && !only.gt
	}
	return !only.nx && (!only.gt || proposed > current) && (!only.lt || proposed < current)
}

func ttl(format timeFormat) func(*Call) error {
	return func(call *Call) error {
		switch deadline, found := call.Store.Deadline(call.Args[1]); {
		case !found:
			call.Reply.Int(-2)
		case deadline == store.NoDeadline:
			call.Reply.Int(-1)
		default:
			call.Reply.Int((deadline - call.Store.Now() + format.unit/2) / format.unit)
		}
		return nil
	}
}

func persist(call *Call) error {
	deadline, _ := call.Store.Deadline(call.Args[1])
	call.Store.SetDeadline(call.Args[1], store.NoDeadline)
	call.Reply.Bool(deadline != store.NoDeadline)
	return nil
}
