// Package bridge has no real machine in a browser. The program runs in a worker,
// and its clients are checks in another, which send it messages: see docs/kit/worker.
// Only one goroutine runs at a time, and none is interrupted, so nothing needs a lock.
package bridge

import (
	"errors"
	"io"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"syscall/js"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/kernel/signal"
)

// Notice is never printed here, as the page says where the program runs.
const Notice = "this runs on the model kernel"

// The environment in which the checks say what the program may have.
const (
	FirstPort   = "EVENTLOOP_FIRST_PORT"
	PortsInUse  = "EVENTLOOP_PORTS_IN_USE"
	Descriptors = "EVENTLOOP_DESCRIPTORS"
)

// slice is how many calls a program makes before the worker looks for
// messages. A busy loop would otherwise never hear from its clients.
const slice = 64

type bridge struct {
	k        *kernel.Kernel
	links    map[int]*link
	byClient map[*kernel.Client]*link
	queue    []Message // dials that found the backlog full, and what came after them
	stopped  bool
	thawed   chan struct{} // closed when it is no longer stopped
	nextPort int
	counts   Counts
	buf      []byte

	knock    js.Value      // a port that leads back to this worker
	listened chan struct{} // closed when the knock arrives
}

// A link is one connection.
type link struct {
	id                   int
	client               *kernel.Client
	input                []byte // not yet taken by the model
	taken, room          int
	ending, closing, eof bool
}

// A check may also connect to a socket of its own. Such a connection has a
// negative number, and its messages go through these. New sets Inward.
var (
	Inward  func(Message)
	Outward func(Message)
)

func send(m Message) {
	if m.Conn < 0 {
		Outward(m)
	} else {
		js.Global().Call("send", m.Encode())
	}
}

// New returns a kernel whose clients are in the worker that started this one.
func New() *kernel.Kernel {
	b := &bridge{links: map[int]*link{}, byClient: map[*kernel.Client]*link{}, buf: make([]byte, Window)}
	b.nextPort, _ = strconv.Atoi(os.Getenv(FirstPort))
	limit, _ := strconv.Atoi(os.Getenv(Descriptors))
	b.k = kernel.New(kernel.Config{Descriptors: limit, Observer: b, Stdout: os.Stdout, Stderr: os.Stderr, Reserve: b.reserve})
	Inward = b.receive
	js.Global().Set("receive", js.FuncOf(func(_ js.Value, args []js.Value) any {
		b.receive(Decode(args[0]))
		return nil
	}))
	channel := js.Global().Get("MessageChannel").New()
	b.knock = channel.Get("port1")
	channel.Get("port2").Set("onmessage", js.FuncOf(func(js.Value, []js.Value) any {
		close(b.listened)
		b.listened = nil
		return nil
	}))
	return b.k
}

func (b *bridge) reserve(addr netip.AddrPort) (netip.AddrPort, func(), error) {
	if slices.Contains(strings.Fields(os.Getenv(PortsInUse)), strconv.Itoa(int(addr.Port()))) {
		return addr, nil, syscall.EADDRINUSE
	} else if addr.Port() == 0 {
		b.nextPort++
		addr = netip.AddrPortFrom(addr.Addr(), uint16(b.nextPort))
	}
	send(Message{Op: Bound, N: int(addr.Port())})
	return addr, func() {}, nil
}

func (b *bridge) receive(m Message) {
	switch {
	case m.Op == Count:
		send(Message{Op: Count, Bytes: b.count()})
	case m.Op == Limit:
		b.k.SetLimit(m.N)
	case m.Op == Signal:
		b.signal(m.N)
	case m.Op == Dial && b.stopped:
		send(Message{Op: Dial, Conn: m.Conn}) // a real kernel would answer for a stopped process
		fallthrough
	default:
		b.queue = append(b.queue, m)
	}
	b.drain()
}

func (b *bridge) signal(number int) {
	switch {
	case number == Stop && !b.stopped:
		b.stopped, b.thawed = true, make(chan struct{})
	case number == Continue && b.stopped:
		b.stopped = false
		close(b.thawed)
	case number == Stop, number == Continue:
	case number == Interrupt:
		b.k.Interrupt()
	case !signal.Deliver(syscall.Signal(number)):
		os.Exit(-1)
	}
}

// drain acts on the queue, and leaves in it what has to wait.
func (b *bridge) drain() {
	var waiting []Message
	for _, m := range b.queue {
		behind := slices.ContainsFunc(waiting, func(earlier Message) bool { return earlier.Conn == m.Conn })
		if b.stopped || behind || !b.act(m) {
			waiting = append(waiting, m)
		}
	}
	b.queue = waiting
}

func (b *bridge) act(m Message) (done bool) {
	if m.Op == Dial {
		client, err := b.k.Dial("client "+strconv.Itoa(m.Conn), netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(m.N)))
		if errors.Is(err, syscall.EAGAIN) {
			return false
		} else if err == nil {
			l := &link{id: m.Conn, client: client, room: Window}
			b.links[l.id], b.byClient[client] = l, l
		}
		errno, _ := errors.AsType[syscall.Errno](err)
		send(Message{Op: Dial, Conn: m.Conn, N: int(errno)})
	} else if l := b.links[m.Conn]; l != nil {
		l.input, l.room = append(l.input, m.Bytes...), l.room+m.N
		l.ending, l.closing = l.ending || m.Op == End, l.closing || m.Op == Close
		if m.Op == Reset {
			b.drop(l, l.client.Reset)
		} else {
			b.pump(l, false)
		}
	}
	return true
}

// pump moves what it can, both ways. With all, it pays no heed to the window.
func (b *bridge) pump(l *link, all bool) {
	n, failure := l.client.Write(l.input)
	if l.input, l.taken = l.input[n:], l.taken+n; l.taken >= Window/2 {
		send(Message{Op: Taken, Conn: l.id, N: l.taken})
		l.taken = 0
	}
	if errors.Is(failure, syscall.EAGAIN) {
		failure = nil
	}
	if len(l.input) == 0 && l.closing {
		b.drop(l, l.client.Close)
		return
	} else if len(l.input) == 0 && l.ending {
		l.ending, failure = false, l.client.CloseWrite()
	}
	for !l.eof && (all || l.room > 0 || failure != nil) {
		n, err := l.client.Read(b.buf)
		if errors.Is(err, syscall.EAGAIN) {
			break
		} else if l.eof = err != nil; errors.Is(err, io.EOF) && failure == nil {
			send(Message{Op: End, Conn: l.id})
		} else if err != nil || l.closing {
			failure = syscall.ECONNRESET
		} else {
			l.room -= n
			send(Message{Op: Data, Conn: l.id, Bytes: b.buf[:n]})
		}
	}
	if failure != nil {
		send(Message{Op: Reset, Conn: l.id})
		b.drop(l, l.client.Reset)
	}
}

func (b *bridge) drop(l *link, hangUp func() error) {
	_ = hangUp() // it fails only the second time
	delete(b.links, l.id)
	delete(b.byClient, l.client)
}
