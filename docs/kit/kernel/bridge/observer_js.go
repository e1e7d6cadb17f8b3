package bridge

import (
	"encoding/binary"
	"maps"
	"runtime"
	"slices"
	"strings"

	"eventloop/docs/kit/kernel"
)

func (b *bridge) Enter(*kernel.Call) {
	if b.counts.Calls++; b.counts.Calls%slice == 0 {
		if b.listened == nil {
			b.listened = make(chan struct{})
			b.knock.Call("postMessage", nil)
		}
		<-b.listened
	}
}

// Sleep is for a blocking write, which has filled the buffers and waits for room.
func (b *bridge) Sleep(c *kernel.Call) {
	if l := b.byClient[c.Client]; l != nil {
		b.pump(l, false)
	}
}

// Leave passes on at once what a call has done, since the program may exit next.
func (b *bridge) Leave(c *kernel.Call) {
	if l := b.byClient[c.Client]; l != nil && c.Err == nil {
		b.pump(l, c.Name == "close" || c.Name == "shutdown")
	} else if c.Name == "close" && c.Client == nil { // a listener takes its backlog with it
		for _, id := range slices.Sorted(maps.Keys(b.links)) {
			b.pump(b.links[id], false)
		}
	}
	b.drain()
	switch {
	case strings.HasPrefix(c.Name, "read"), strings.HasPrefix(c.Name, "recv"):
		b.counts.Reads++
	case strings.HasPrefix(c.Name, "write"), strings.HasPrefix(c.Name, "send"):
		b.counts.Writes++
	}
	if c.Waits || c.Slept > 0 {
		b.counts.WakeUps++
	}
	if b.stopped {
		<-b.thawed
	}
}

// count returns the [Counts] as bytes.
func (b *bridge) count() []byte {
	now, state := b.counts, b.k.State()
	for _, d := range state.Descriptors {
		if now.Descriptors++; d.Kind == kernel.KindConnection {
			now.Sockets++
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	now.Asleep, now.Limit, now.Memory = int64(len(b.k.Asleep())), int64(b.k.Limit()), int64(memory.Sys)
	bytes, _ := binary.Append(nil, binary.LittleEndian, now) // its size is fixed
	return bytes
}
