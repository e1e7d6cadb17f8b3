//go:build js

// Package worker gives the checks, in a browser, what an operating system gives
// them elsewhere: processes and connections. A process is a fresh copy of a
// program in a worker of its own, on the model kernel.
//
// It needs the globals that docs/lab/internal/wasm provides. Only one goroutine
// runs at a time, and none is interrupted, so nothing here needs a lock.
package worker

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"syscall"
	"syscall/js"
	"time"

	"eventloop/docs/kit/kernel/bridge"
)

// A Program is a running process.
type Program struct {
	PID     int
	process js.Value
	conns   map[int]*Conn
	counts  chan []byte
	done    chan struct{}
	status  Status
}

// A Status is how a program ended: with its exit code, or -1 if it was killed.
type Status int

func (s Status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// ExitCode is as for a real process.
func (s Status) ExitCode() int { return int(s) }

var (
	programs []*Program
	ports    = map[int]*Program{}
	self     = &Program{conns: map[int]*Conn{}}
)

// Start runs the program that the page has provided under the name args[0].
func Start(args []string, env map[string]string, stdout, stderr io.Writer) *Program {
	p := &Program{PID: len(programs) + 1, conns: map[int]*Conn{}, done: make(chan struct{})}
	programs = append(programs, p)
	var inUse []string
	for port := range ports {
		inUse = append(inUse, fmt.Sprint(port))
	}
	environment := map[string]any{bridge.FirstPort: fmt.Sprint(40000 + 10*p.PID), bridge.PortsInUse: strings.Join(inUse, " ")}
	for name, value := range env {
		environment[name] = value
	}
	var words []any
	for _, arg := range args {
		words = append(words, arg)
	}
	p.process = js.Global().Get("Process").New(js.Global().Get("programs").Get(args[0]),
		map[string]any{"args": words, "env": environment},
		map[string]any{
			"onMessage": callback(func(args []js.Value) { p.receive(bridge.Decode(args[0])) }),
			"onOutput": callback(func(args []js.Value) {
				fmt.Fprint(map[int]io.Writer{1: stdout, 2: stderr}[args[1].Int()], args[0].String())
			}),
		})
	p.process.Get("ended").Call("then", callback(func(args []js.Value) {
		if place := args[0].Get("looping").String(); place != "" && args[0].Get("how").String() == "killed" {
			fmt.Printf("(it was still in the loop at %s)\n", place) // not in its own output, which may be cut short
		}
		p.end(Status(args[0].Get("code").Int()))
	}))
	return p
}

func callback(f func([]js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args)
		return nil
	})
}

func (p *Program) send(m bridge.Message) {
	if p == self {
		bridge.Inward(m)
	} else {
		p.process.Call("send", m.Encode())
	}
}

func (p *Program) receive(m bridge.Message) {
	switch c := p.conns[m.Conn]; {
	case m.Op == bridge.Bound:
		ports[m.N] = p
	case m.Op == bridge.Count:
		select {
		case p.counts <- m.Bytes:
		default: // nobody is waiting any more
		}
	case c != nil:
		c.receive(m)
	}
}

func (p *Program) end(status Status) {
	for port, owner := range ports {
		if owner == p {
			delete(ports, port)
		}
	}
	for _, c := range p.conns {
		c.receive(bridge.Message{Op: bridge.Dial, N: int(syscall.ECONNREFUSED)})
		c.receive(bridge.Message{Op: bridge.End})
		c.gone = true
	}
	p.status = status
	close(p.done)
}

// Find returns the program that has a process ID.
func Find(pid int) *Program { return programs[pid-1] }

// Signal sends a signal.
func (p *Program) Signal(signal syscall.Signal) {
	if signal == syscall.SIGKILL {
		p.process.Call("kill")
	} else {
		p.send(bridge.Message{Op: bridge.Signal, N: int(signal)})
	}
}

// Wait waits for the end. Its error is a [Status] other than 0.
func (p *Program) Wait() error {
	if <-p.done; p.status != 0 {
		return p.status
	}
	return nil
}

// Limit sets how many descriptors the program may have.
func (p *Program) Limit(descriptors int) { p.send(bridge.Message{Op: bridge.Limit, N: descriptors}) }

// Counts returns the model's figures for the program, if it gives them within patience.
func (p *Program) Counts(patience time.Duration) (counts bridge.Counts, ok bool) {
	p.counts = make(chan []byte, 1)
	p.send(bridge.Message{Op: bridge.Count})
	select {
	case bytes := <-p.counts:
		_, err := binary.Decode(bytes, binary.LittleEndian, &counts)
		return counts, err == nil
	case <-p.done:
	case <-time.After(patience):
	}
	return counts, false
}
