package kvserver

import (
	"container/list"
	"maps"
)

// A registry holds, for each name, a queue of clients in the order they came.
// Clients wait on keys in one, and subscribe to channels in another.
type registry map[string]*list.List

// places is where one client stands in a registry's queues, so that it can leave
// without searching them.
type places map[string]*list.Element

// join adds c to the back of name's queue, unless it is already there.
func (r registry) join(c *client, name string, at places) {
	if at[name] != nil {
		return
	}
	if r[name] == nil {
		r[name] = list.New()
	}
	at[name] = r[name].PushBack(c)
}

func (r registry) leave(name string, at places) {
	if at[name] == nil {
		return
	}
	r[name].Remove(at[name])
	delete(at, name)
	if r[name].Len() == 0 {
		delete(r, name)
	}
}

func (r registry) leaveAll(at places) {
	for name := range at {
		r.leave(name, at)
	}
}

// shrunk returns a copy of r, if that is quick to make. A Go map keeps all the
// memory that it has ever needed.
func (r registry) shrunk() registry {
	if len(r) > 10_000 {
		return r
	}
	return maps.Collect(maps.All(r))
}
