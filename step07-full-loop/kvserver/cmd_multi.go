package kvserver

import (
	"bytes"
	"iter"

	"eventloop/step07-full-loop/resp"
)

const (
	errNestedMulti resp.Error = "ERR MULTI calls can not be nested"
	errLoneExec    resp.Error = "ERR EXEC without MULTI"
	errLoneDiscard resp.Error = "ERR DISCARD without MULTI"
	errExecAbort   resp.Error = "EXECABORT Transaction discarded because of previous errors."
)

// A transaction is the requests that wait for EXEC.
type transaction struct {
	short    resp.Writer      // in their wire format, which takes the least memory
	long     map[int][][]byte // by place in the queue; these would be slow to copy
	longSize int
	count    int
	failed   bool // one was refused, so none will run
}

func (tx *transaction) size() int {
	if tx == nil {
		return 0
	}
	return tx.short.Len() + tx.longSize
}

func (tx *transaction) enqueue(args [][]byte) {
	const framing = 32 // more than any argument's
	size := framing
	for _, arg := range args {
		size += framing + len(arg)
	}
	if tx.count++; size < resp.Large {
		tx.short.Reserve(size) // so that it lies in one block
		tx.short.Array(len(args))
		for _, arg := range args {
			tx.short.Bulk(arg)
		}
		return
	}
	tx.longSize += size
	for _, arg := range args {
		if len(arg) < resp.Large {
			arg = bytes.Clone(arg)
		}
		tx.long[tx.count-1] = append(tx.long[tx.count-1], arg)
	}
}

// all yields the requests in order.
func (tx *transaction) all(parser *resp.Parser) iter.Seq[[][]byte] {
	return func(yield func([][]byte) bool) {
		for i := range tx.count {
			args, size := tx.long[i], 0
			if args == nil {
				args, size, _ = parser.Parse(tx.short.Front(make([][]byte, 0, 2), resp.Large)[0], new(resp.Progress))
			}
			if !yield(args) {
				return
			}
			tx.short.Consume(size)
		}
	}
}

func multi(call *Call) error {
	if call.client.tx != nil {
		return errNestedMulti
	}
	call.client.tx = &transaction{long: map[int][][]byte{}}
	call.Reply.OK()
	return nil
}

func discard(call *Call) error {
	if call.client.tx == nil {
		return errLoneDiscard
	}
	call.client.tx = nil
	call.Reply.OK()
	return nil
}

// exec is atomic only because it does not return to the loop until it is done.
// That is all it takes: no other client can run meanwhile.
func exec(call *Call) error {
	s, tx := call.server, call.client.tx
	if tx == nil {
		return errLoneExec
	}
	defer func() { call.client.tx = nil }()
	if tx.failed {
		return errExecAbort
	}
	call.Reply.Array(tx.count)
	for args := range tx.all(s.txParser) {
		// Neither call can fail: each request was checked as it was queued.
		command, _ := s.commands.lookup(args)
		_ = s.invoke(command, args)
	}
	return nil
}
