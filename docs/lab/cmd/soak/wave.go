package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/lab/internal/term"
)

// A wave is half of the soak: every client comes, misbehaves and goes.
type wave struct {
	plan
	server *server
	number int

	connections, actions, checked atomic.Int64
}

func (w *wave) run(ctx context.Context) error {
	defer term.ClearProgress()
	timed, cancel := context.WithTimeout(ctx, w.length/2)
	defer cancel()
	clients, running := errgroup.WithContext(timed)
	for id := range w.clients {
		c := &client{wave: w, id: id, random: rand.New(rand.NewPCG(uint64(w.number), uint64(id)))}
		clients.Go(func() error {
			if err := c.live(running); err != nil {
				return fmt.Errorf("client %d: %w", id, err)
			}
			return nil
		})
	}
	finished := make(chan error, 1)
	go func() { finished <- clients.Wait() }()

	// Subscribers count on the ticks, so those go on until the last has finished.
	ticker, start := time.NewTicker(50*time.Millisecond), time.Now()
	defer ticker.Stop()
	for tick := 0; ; tick++ {
		select {
		case err := <-finished:
			return err
		case <-ticker.C:
		}
		if _, err := w.server.askInt(fmt.Sprintf("PUBLISH ticks %09d", tick)); err != nil {
			return err
		}
		term.Progress("wave %d of 2: %v of %v, %d actions",
			w.number, time.Since(start).Round(time.Second), w.length/2, w.actions.Load())
	}
}
