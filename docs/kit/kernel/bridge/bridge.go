//go:build unix

// Package bridge joins a model kernel to the real machine, so that real
// clients can reach a program that runs on it. Each address that the program
// binds is opened for real through package net, and each real connection
// becomes a client of the model.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"eventloop/docs/kit/kernel"
)

// Notice is printed on standard error when a server first waits for clients.
const Notice = "this runs on the model kernel, not the real one: see docs/model-kernel.md"

const (
	// ownDescriptors are real ones kept for the bridge and the Go runtime, so
	// that the model's table is full before the real one is.
	ownDescriptors = 8
	// retry is the pause while a backlog, or the real descriptor table, is full.
	retry = 5 * time.Millisecond
)

type bridge struct {
	k         *kernel.Kernel
	listening atomic.Bool
	notice    sync.Once
	stdin     sync.Once

	binding sync.Mutex // held through a call of bind
	reuse   int        // SO_REUSEADDR, of the socket being bound

	mu    sync.Mutex
	links map[*kernel.Client]*link
}

// New returns a kernel that has this process's ports, files and standard
// streams. SIGWINCH, which is otherwise ignored, interrupts its waits.
func New() *kernel.Kernel {
	b := &bridge{links: map[*kernel.Client]*link{}}
	b.k = kernel.New(kernel.Config{Observer: b, Stdout: os.Stdout, Stderr: os.Stderr, Open: open, Reserve: b.reserve})
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil {
		b.k.SetLimit(int(min(limit.Cur, 1<<20)) - ownDescriptors)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGWINCH)
	go func() {
		for range signals {
			b.k.Interrupt()
		}
	}()
	return b.k
}

// open translates the flags of open(2) from Linux's values to this system's.
func open(path string, flags int, mode uint32) (io.ReadWriteCloser, error) {
	ours := flags & 3 // read, write or both: the same everywhere
	for linux, flag := range map[int]int{0x40: os.O_CREATE, 0x80: os.O_EXCL, 0x200: os.O_TRUNC, 0x400: os.O_APPEND} {
		if flags&linux != 0 {
			ours |= flag
		}
	}
	return os.OpenFile(path, ours, os.FileMode(mode))
}

func (b *bridge) reserve(addr netip.AddrPort) (netip.AddrPort, func(), error) {
	network := "tcp4"
	if addr.Addr().Is6() {
		network = "tcp6"
	}
	// Package net always sets SO_REUSEADDR, which would hide a program's forgetting to.
	config := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(fd uintptr) {
			_ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_REUSEADDR, b.reuse) // it cannot fail on a new socket
		})
	}}
	ln, err := config.Listen(context.Background(), network, addr.String())
	if err != nil {
		return addr, nil, kernel.Errno(err)
	}
	addr = netip.AddrPortFrom(addr.Addr(), addressOf(ln.Addr()).Port())
	go b.accept(ln.(*net.TCPListener))
	return addr, func() { ln.Close() }, nil
}

func addressOf(addr net.Addr) netip.AddrPort {
	full := addr.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(full.Addr().Unmap(), full.Port())
}

func (b *bridge) accept(ln *net.TCPListener) {
	for {
		conn, err := ln.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(retry)
			continue
		}
		for err = b.join(conn); errors.Is(err, syscall.EAGAIN); err = b.join(conn) {
			time.Sleep(retry)
		}
		if err != nil {
			reset(conn)
		}
	}
}

// join makes conn a client of the model.
func (b *bridge) join(conn *net.TCPConn) error {
	b.mu.Lock() // held until the link can be found: the program may close it at once
	defer b.mu.Unlock()
	from := addressOf(conn.RemoteAddr())
	client, err := b.k.DialFrom(from.String(), from, addressOf(conn.LocalAddr()))
	if err != nil {
		return err
	}
	l := &link{conn: conn, client: client, sent: make(chan struct{})}
	b.links[client] = l
	go func() {
		l.run()
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.links, client)
	}()
	return nil
}

// Enter leaves standard input alone until the program asks the model about it.
func (b *bridge) Enter(c *kernel.Call) {
	if c.FD == 0 || slices.ContainsFunc(c.Watch, func(e kernel.Event) bool { return e.FD == 0 }) {
		b.stdin.Do(func() {
			go func() {
				_, _ = io.Copy(patient{b.k.Stdin()}, os.Stdin) // whatever ends it, that is end of file
				b.k.Stdin().Close()
			}()
		})
	}
	if c.Name == "bind" {
		b.binding.Lock()
		b.reuse, _ = b.k.GetOption(c.FD, kernel.ReuseAddress) // if it fails, so will bind
	}
	if (c.Waits || c.Name == "accept") && b.listening.Load() { // by now it has said where it listens
		b.notice.Do(func() { fmt.Fprintln(os.Stderr, Notice) })
	}
}

func (b *bridge) Sleep(*kernel.Call) {}

func (b *bridge) Leave(c *kernel.Call) {
	if c.Name == "bind" {
		b.binding.Unlock()
	}
	if c.Name == "listen" && c.Err == nil {
		b.listening.Store(true)
	}
	if c.Client == nil || c.Name != "close" && c.Op != "TIOCOUTQ" {
		return
	}
	b.mu.Lock()
	l := b.links[c.Client]
	b.mu.Unlock()
	switch {
	case l == nil || c.Err != nil:
	case c.Op == "TIOCOUTQ": // bytes that have left the model may still be on their way
		var more int
		more, c.Err = l.onTheWay()
		c.Result += more
	case c.Client.Dropped():
		l.finish()
	}
}
