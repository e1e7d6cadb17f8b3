package kernel

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
)

// A Kind is what a descriptor refers to.
type Kind string

// The kinds of file.
const (
	KindSocket     Kind = "socket" // neither listening nor connected
	KindListener   Kind = "listener"
	KindConnection Kind = "connection"
	KindPair       Kind = "socket pair"
	KindPipeReader Kind = "pipe, read end"
	KindPipeWriter Kind = "pipe, write end"
	KindCounter    Kind = "eventfd"
	KindEpoll      Kind = "epoll"
	KindKqueue     Kind = "kqueue"
	KindPort       Kind = "event port"
	KindTerminal   Kind = "terminal"
	KindNull       Kind = "/dev/null"
	KindFile       Kind = "file"
)

// A State is a copy of what the kernel holds at one moment.
type State struct {
	Descriptors []Descriptor // those that are open, lowest first
	Asleep      []Call       // the calls that nothing has yet woken
}

// A Descriptor describes one open descriptor.
type Descriptor struct {
	FD          int
	Kind        Kind
	NonBlocking bool
	CloseOnExec bool
	Ready       Events // what is true of it now
	Waiters     int    // the length of its wait queue

	Local, Remote netip.AddrPort
	Client        string // the name of the client at the far end
	Receive, Send Buffer
	Far           Buffer       // the far end's receive buffer: sent, and not yet read
	Backlog       []Descriptor // of a listener, oldest first; their FD is -1

	Interests []Event // of an epoll instance, kqueue or port, by descriptor
	ReadyList []int   // in order; it may hold some that are no longer ready
}

// A Buffer is the bytes that a buffer holds, and how many it could.
type Buffer struct {
	Data []byte
	Size int
}

func (b *buffer) copy() Buffer { return Buffer{bytes.Clone(b.data), b.size} }

// State returns a copy of the kernel's state. Taking it changes nothing.
func (k *Kernel) State() State {
	k.mu.Lock()
	defer k.mu.Unlock()
	state := State{Asleep: k.asleep()}
	for fd, row := range k.table {
		if f := row.file; f != nil {
			d := Descriptor{
				FD: fd, NonBlocking: f.nonblocking, CloseOnExec: row.closeOnExec,
				Ready: f.ready(), Waiters: len(f.queue().waiters),
			}
			f.describe(&d)
			slices.SortFunc(d.Interests, func(a, b Event) int {
				return cmp.Or(cmp.Compare(a.FD, b.FD), cmp.Compare(a.Events, b.Events))
			})
			state.Descriptors = append(state.Descriptors, d)
		}
	}
	return state
}

// Asleep is State().Asleep, without the cost of the rest.
func (k *Kernel) Asleep() []Call {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.asleep()
}

func (k *Kernel) asleep() (calls []Call) {
	for _, s := range k.sleepers {
		if !s.awake {
			calls = append(calls, *s.call)
		}
	}
	return calls
}

func (s *socket) describe(d *Descriptor) {
	d.Kind, d.Local, d.Remote = KindSocket, s.local, s.remote
	if s.listening {
		d.Kind = KindListener
	} else if s.peer != nil {
		d.Kind, d.Receive, d.Send, d.Far = KindConnection, s.receive.copy(), s.send.copy(), s.peer.receive.copy()
	}
	if client := clientOf(s); client != nil {
		d.Client = client.Name
	}
	for _, queued := range s.backlog {
		each := Descriptor{FD: -1, Ready: queued.ready()}
		queued.describe(&each)
		d.Backlog = append(d.Backlog, each)
	}
}

func (ep *epoll) describe(d *Descriptor) {
	d.Kind = KindEpoll
	for _, it := range ep.interests {
		d.Interests = append(d.Interests, Event{it.fd, it.events &^ unasked})
	}
	for _, it := range ep.readyList {
		d.ReadyList = append(d.ReadyList, it.fd)
	}
}

func (q *kqueue) describe(d *Descriptor) {
	q.epoll.describe(d)
	d.Kind = KindKqueue
}

func (p *port) describe(d *Descriptor) {
	p.epoll.describe(d)
	d.Kind = KindPort
}

func (s *pairEnd) describe(d *Descriptor) {
	d.Kind, d.Receive, d.Far = KindPair, s.receive.copy(), s.peer.receive.copy()
}

func (r *pipeReader) describe(d *Descriptor) { d.Kind, d.Receive = KindPipeReader, r.copy() }
func (w *pipeWriter) describe(d *Descriptor) { d.Kind, d.Far = KindPipeWriter, w.copy() }
func (f *plainFile) describe(d *Descriptor)  { d.Kind = f.kind }
func (*counter) describe(d *Descriptor)      { d.Kind = KindCounter }
