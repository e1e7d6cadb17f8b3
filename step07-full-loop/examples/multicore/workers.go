package main

import (
	"context"
	"log"
	"sync"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

var reusePort = sock.Option{Level: unix.SOL_SOCKET, Name: unix.SO_REUSEPORT, Value: 1}

// hire makes n workers for the port that first is listening on.
func hire(first *sock.Listener, n int, shared bool) ([]*worker, error) {
	// Set only now, so that a port that another program has is still refused.
	if err := unix.SetsockoptInt(first.FD, reusePort.Level, reusePort.Name, reusePort.Value); err != nil {
		return nil, err
	}
	var workers []*worker
	for ln := (&listener{Listener: first}); len(workers) < n; {
		if len(workers) > 0 && !shared {
			own, err := sock.Listen(first.Addr.String(), reusePort)
			if err != nil {
				return nil, err
			}
			ln = &listener{Listener: own}
		}
		w, err := newWorker(ln)
		if err != nil {
			return nil, err
		}
		workers = append(workers, w)
	}
	return workers, nil
}

// run gives each loop a goroutine, until ctx is done.
func run(ctx context.Context, workers []*worker) {
	var running sync.WaitGroup
	for _, w := range workers {
		context.AfterFunc(ctx, w.loop.Stop)
		running.Go(func() {
			defer w.loop.Close()
			if err := w.loop.Run(); err != nil {
				log.Fatal(err)
			}
		})
	}
	running.Wait()
}
