package kvserver

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"eventloop/docs/kit/steptest"
	"eventloop/step07-full-loop/store"
)

// BenchmarkGET parses, runs and answers pipelined GETs of random keys, with no
// socket in the way. Chapter 8 profiles it.
func BenchmarkGET(b *testing.B) {
	const depth = 64
	key := func(i int) string { return fmt.Sprintf("key:%012d", i) }
	for _, keys := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint("keys=", keys), func(b *testing.B) {
			s, err := newServer(nil, nil, Config{})
			steptest.Must(b, err)
			pipelines := make([][]byte, keys/depth)
			for i, j := range rand.Perm(keys) {
				s.store.Set([]byte(key(i)), []byte("value"), store.NoDeadline)
				n := i % len(pipelines)
				pipelines[n] = append(pipelines[n], array("GET", key(j))...)
			}
			c := new(client)
			s.attend(c)
			for i := 0; b.Loop(); i++ {
				s.run(c, pipelines[i%len(pipelines)])
				c.out.Reset()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(s.stats.commands), "ns/GET")
		})
	}
}
