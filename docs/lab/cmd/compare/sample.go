package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

// A plan is what every server is put through.
type plan struct {
	idle     []int // the sizes of crowd, rising
	room     int   // the most clients that the descriptor limit allows
	rounds   int
	span     time.Duration // of round trips, beside each crowd
	patience time.Duration // for any one reply
}

func (p plan) most() int { return p.idle[len(p.idle)-1] }

// resting is the crowd beside which CPU, threads and memory are read: the
// largest that select and -threads can hold too.
func (p plan) resting() int {
	size := 0
	for _, idle := range p.idle {
		if idle <= 1000 && idle < p.room {
			size = idle
		}
	}
	return size
}

// A sample is one round's figures for one server.
type sample struct {
	served  int
	trips   []time.Duration // a median for each crowd that it could hold
	full    error           // if it had no room for the next crowd
	whyFull string

	idleCPU, memory float64
	threads         int
}

// run interleaves the servers, so that a noisy spell is shared among them.
func (p plan) run(ctx context.Context, servers []*server) error {
	for round := range p.rounds {
		for _, s := range servers {
			term.Progress("round %d of %d: %s", round+1, p.rounds, s.name)
			sample, err := p.sample(ctx, s)
			if err != nil && s.own && ctx.Err() == nil {
				// What it managed is still worth a row.
				why, _, _ := strings.Cut(err.Error(), "\n")
				sample.full, sample.whyFull = err, why+"; make check may say why"
			} else if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			s.samples = append(s.samples, sample)
		}
	}
	return nil
}

func (p plan) sample(ctx context.Context, s *server) (sample, error) {
	var got sample
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	running, err := proc.Start(ctx, s.program, proc.Options{Args: s.args})
	if err != nil {
		return got, err
	}
	crowd := &measure.Crowd{Addr: running.Addr, Greeting: measure.Echo, Patience: p.patience}
	defer crowd.Close()
	defer running.Stop()

	for _, idle := range p.idle {
		// One more than the crowd, to make the round trips.
		err := crowd.Grow(ctx, min(idle+1, p.room))
		if got.served = len(crowd.Clients); measure.IsFull(err) && idle > 0 {
			got.full, got.whyFull = err, measure.WhyFull(ctx, running, err)
		} else if err != nil {
			return got, err
		}
		if idle == p.resting() || idle < p.resting() && got.served <= idle {
			if err := got.rest(ctx, running.PID, 3*p.span); err != nil {
				return got, err
			}
		}
		if got.served <= idle {
			break
		}
		trips, err := crowd.RoundTrips(ctx, p.span)
		if err != nil {
			return got, err
		}
		got.trips = append(got.trips, measure.Median(trips))
	}
	return got, nil
}

func (s *sample) rest(ctx context.Context, pid int, span time.Duration) error {
	// Go's runtime takes a moment to notice that the work is over.
	if err := measure.Sleep(ctx, span/6); err != nil {
		return err
	}
	cpu, cpuErr := measure.IdleCPU(ctx, pid, span)
	threads, threadsErr := proc.Threads(pid)
	memory, memoryErr := proc.RSS(pid)
	s.idleCPU, s.threads, s.memory = cpu, threads, float64(memory)
	return errors.Join(cpuErr, threadsErr, memoryErr)
}
