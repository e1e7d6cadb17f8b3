package measure

import (
	"errors"
	"io"
	"net"
	"testing"
	"time"
)

func TestMedianAndSpread(t *testing.T) {
	if odd, even := Median([]int{9, 1, 4}), Median([]float64{9, 1, 4, 2}); odd != 4 || even != 3 {
		t.Errorf("medians are %v and %v", odd, even)
	}
	if got := Spread([]float64{9, 10, 13}); got != 0.2 {
		t.Errorf("spread is %v", got)
	}
}

// limited echoes for its first 120 clients, and leaves the rest to excess.
func limited(t *testing.T, excess func(net.Conn)) string {
	t.Helper()
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ln.Close() })
	go func() {
		for n := 0; ; n++ {
			conn, err := ln.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				if n >= 120 {
					excess(conn)
					return
				}
				_, _ = io.Copy(struct{ io.Writer }{conn}, struct{ io.Reader }{conn})
			}()
		}
	}()
	return ln.Addr().String()
}

func TestCrowdCountsOnlyClientsThatWereAnsweredRightly(t *testing.T) {
	ignore := func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }
	for name, c := range map[string]struct {
		excess func(net.Conn)
		want   error
	}{
		"turned away": {func(net.Conn) {}, ErrTurnedAway},
		"ignored":     {ignore, ErrKeptWaiting},
		"lied to":     {func(conn net.Conn) { _, _ = io.WriteString(conn, "pong\n"); ignore(conn) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			crowd := &Crowd{Addr: limited(t, c.excess), Greeting: Echo, Patience: 3 * time.Second}
			defer crowd.Close()
			err := crowd.Grow(t.Context(), 150)
			if err == nil || IsFull(err) != (c.want != nil) || c.want != nil && !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			if trips, err := crowd.RoundTrips(t.Context(), 0); len(crowd.Clients) != 120 || len(trips) != 1 {
				t.Errorf("%d clients, round trips %v, %v", len(crowd.Clients), trips, err)
			}
		})
	}
}
