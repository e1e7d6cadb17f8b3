// Package kvserver serves the Redis protocol on an ae loop. Chapter 8 explains it.
//
// A request's way through is: onReadable (input.go) reads once; run and execute
// (execute.go) parse it and find its row in the table (table.go); a function in
// one of the cmd_*.go files queues the reply; and beforeSleep (output.go) writes
// each client's replies in one go. lifecycle.go opens and closes connections, and
// cron.go does the chores.
//
// Everything runs on the loop's goroutine, so there are no locks.
package kvserver

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/kvserver/prefetch"
	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

type server struct {
	config   Config
	loop     *ae.Loop
	listener *sock.Listener
	store    *store.Store
	commands *table

	clients   map[int]*client
	pending   []*client // for beforeSleep to attend to
	lingering int       // clients that we have hung up on, but not yet closed

	waiters     registry // by key
	readyKeys   []string // keys with waiters that the running command has pushed to
	subscribers registry // by channel

	// As one client runs at a time, they can all share these.
	readBuf, restBuf, joined []byte
	blocks                   [][]byte
	parser                   *prefetch.Parser
	txParser                 *resp.Parser // for EXEC
	call                     Call
	budget                   int         // what is left of the running client's share of the turn
	ownMessages              resp.Writer // what the running command has published to its own client
	feed                     feed
	readCallback             func(int) // onReadable; a method value allocates, so make it once

	chores
	started  time.Time
	uptime   time.Duration // as of the last readClock
	yielded  time.Duration // the uptime at the last yield
	stopping bool
	stats    stats
}

// Serve runs loop, serving the clients of listener, until ctx is done. It then
// closes the listener, sends the replies that it owes, and returns. It takes over
// the loop's before-sleep hook, and leaves the loop for the caller to close.
func Serve(ctx context.Context, listener *sock.Listener, loop *ae.Loop, config Config) error {
	s, err := newServer(listener, loop, config)
	if err != nil {
		return err
	}
	return s.serve(ctx)
}

func newServer(listener *sock.Listener, loop *ae.Loop, config Config) (*server, error) {
	config = config.withDefaults()
	if err := config.check(); err != nil {
		return nil, err
	}
	keys := store.New()
	s := &server{
		config:      config,
		loop:        loop,
		listener:    listener,
		store:       keys,
		commands:    newTable(append(builtins(), config.Commands...)),
		clients:     map[int]*client{},
		waiters:     registry{},
		subscribers: registry{},
		readBuf:     make([]byte, readSize),
		restBuf:     make([]byte, readSize),
		parser:      prefetch.NewParser(keys, config.MaxInline, config.MaxBulk),
		txParser:    resp.NewParser(config.MaxInline, max(config.MaxBulk, config.MaxInline)),
		chores:      chores{period: time.Second / time.Duration(config.Hz)},
		started:     time.Now(),
	}
	s.call = Call{Store: s.store, server: s}
	s.readCallback = s.onReadable
	return s, nil
}

func (s *server) serve(ctx context.Context) error {
	if err := unix.SetNonblock(s.listener.FD, true); err != nil {
		return err
	}
	if err := s.loop.AddFileEvent(s.listener.FD, ae.Readable, s.accept); err != nil {
		return err
	}
	s.loop.SetBeforeSleep(s.beforeSleep)
	s.cron = s.loop.AddTimeEvent(ae.TimeEvent{Every: s.period, Fire: s.serverCron})

	// This runs on another goroutine, so it may only Post. If the loop has
	// closed by then, there is nothing left to shut down.
	cancel := context.AfterFunc(ctx, func() { _ = s.loop.Post(s.shutDown) })
	defer cancel()

	err := s.loop.Run()
	for _, c := range s.clients {
		s.close(c)
	}
	return err
}

// shutDown takes no more clients or requests. The loop stops when the last client
// has had its replies and gone (see beforeSleep), or when the grace runs out.
func (s *server) shutDown() {
	s.stopping = true
	s.loop.RemoveFileEvent(s.listener.FD, ae.Readable)
	s.admit(s.listener.Drain()) // those in the queue may have sent requests already
	for _, c := range s.clients {
		s.attend(c)
		s.readRest(c)
		s.endInput(c)
	}
	s.loop.AddTimeEvent(ae.TimeEvent{After: grace, Fire: s.loop.Stop})
}

// readClock is called once for a batch of commands: reading the clock costs
// about as much as a GET.
func (s *server) readClock() {
	now := time.Now()
	s.uptime = now.Sub(s.started)
	s.store.SetNow(now.UnixMilli())
}

// yield visits Go's scheduler, which a loop on raw system calls never otherwise
// does. The runtime takes a goroutine that stays away for 10 ms to be hogging its
// thread, and then wakes a monitor thousands of times a second to interrupt it.
func (s *server) yield() {
	if s.uptime-s.yielded > 5*time.Millisecond {
		s.yielded = s.uptime
		runtime.Gosched()
	}
}
