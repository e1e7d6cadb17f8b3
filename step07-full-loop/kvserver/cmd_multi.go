package kvserver

import "eventloop/step07-full-loop/resp"

const (
	errNestedMulti resp.Error = "ERR MULTI calls can not be nested"
	errLoneExec    resp.Error = "ERR EXEC without MULTI"
	errLoneDiscard resp.Error = "ERR DISCARD without MULTI"
	errExecAbort   resp.Error = "EXECABORT Transaction discarded because of previous errors."
)

// A transaction is the requests that wait for EXEC, in their wire format.
type transaction struct {
	requests resp.Writer
	count    int
	failed   bool // one was refused, so none will run
}

func (tx *transaction) size() int {
	if tx == nil {
		return 0
	}
	return tx.requests.Len()
}

func (c *client) enqueue(args [][]byte) {
	c.tx.count++
	c.tx.requests.Array(len(args))
	for _, arg := range args {
		c.tx.requests.Bulk(arg)
	}
	c.out.Status("QUEUED")
}

func (c *client) endTransaction() {
	if c.tx != nil {
		c.tx.requests.Reset()
		c.tx = nil
	}
}

func multi(call *Call) error {
	if call.client.tx != nil {
		return errNestedMulti
	}
	call.client.tx = new(transaction)
	call.Reply.OK()
	return nil
}

func discard(call *Call) error {
	if call.client.tx == nil {
		return errLoneDiscard
	}
	call.client.endTransaction()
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
	defer call.client.endTransaction()
	if tx.failed {
		return errExecAbort
	}
	call.Reply.Array(tx.count)
	requests := tx.requests.Bytes()
	for range tx.count {
		// None of these can fail: each request was checked as it was queued.
		args, size, _ := s.txParser.Parse(requests, new(resp.Progress))
		command, _ := s.commands.lookup(args)
		_ = s.invoke(command, args)
		requests = requests[size:]
	}
	return nil
}
