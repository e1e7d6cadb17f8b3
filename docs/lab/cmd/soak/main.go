// Soak sets two waves of unruly clients on step 07's server. It fails if a reply
// is lost or out of order, or if descriptors or memory are not given back.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"time"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

func main() {
	if os.Getenv(serverEnv) != "" {
		term.Main(serve)
		return
	}
	var p plan
	flag.DurationVar(&p.length, "for", 10*time.Minute, "how long the two waves last, together")
	flag.IntVar(&p.clients, "clients", 5000, "how many clients")
	flag.DurationVar(&p.rest, "rest", 2*time.Second, "a client's average rest between actions")
	flag.Parse()
	term.Main(func(ctx context.Context) error { return soak(ctx, p) })
}

type plan struct {
	length, rest time.Duration
	clients      int
}

func (p plan) check() error {
	room, err := proc.ConnectionRoom()
	switch {
	case err != nil:
		return err
	case p.length <= 0 || p.rest <= 0 || p.clients <= 0:
		return fmt.Errorf("-for, -rest and -clients must be above zero, not %v, %v and %d", p.length, p.rest, p.clients)
	case p.clients > room:
		return fmt.Errorf("the descriptor limit leaves room for %d clients; lower -clients or raise ulimit -Hn", room)
	}
	return nil
}

func soak(ctx context.Context, p plan) error {
	if err := p.check(); err != nil {
		return err
	}
	s, err := startServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	atStart, err := proc.Descriptors(s.PID)
	if err != nil {
		return err
	}
	fmt.Printf("%d clients for %v; the server starts with %d descriptors\n", p.clients, p.length, atStart)

	var heaps [2]int
	for n := range heaps {
		w := &wave{plan: p, server: s, number: n + 1}
		if err := w.run(ctx); err != nil {
			return fmt.Errorf("wave %d: %w\nthe server said:\n%s", w.number, err, s.Output())
		}
		if err := s.awaitEmpty(ctx, atStart); err != nil {
			return fmt.Errorf("after wave %d: %w", w.number, err)
		}
		if heaps[n], err = s.askInt("LIVEHEAP"); err != nil {
			return err
		}
		fmt.Printf("wave %d: %d connections, %d actions, %d bytes of replies checked; then %d descriptors, live heap %d KiB\n",
			w.number, w.connections.Load(), w.actions.Load(), w.checked.Load(), atStart, heaps[n]>>10)
	}
	// Go's maps never shrink, so each wave leaves its own high-water mark behind.
	if allowed := heaps[0] + heaps[0]/10 + 128<<10; heaps[1] > allowed {
		return fmt.Errorf("the live heap grew from %d to %d bytes", heaps[0], heaps[1])
	}
	fmt.Println(term.Green("ok:"), "no reply lost or out of order, and nothing leaked")
	return nil
}
