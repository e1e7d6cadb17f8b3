package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/kvserver"
)

// runRedis is the default server. Its code is in package kvserver.
func runRedis(interrupted context.Context, ln *sock.Listener, loop *ae.Loop, config kvserver.Config) error {
	fmt.Printf("or: redis-cli -h %s -p %d\n", ln.Addr.Addr(), ln.Addr.Port())
	if os.Getenv("GOGC") == "" {
		limitGarbage(struct{}{})
	}
	return kvserver.Serve(interrupted, ln, loop, config)
}

// limitGarbage runs after every collection. By default Go lets the heap double
// before it collects again. That suits a small heap, but a large one gets a fifth.
func limitGarbage(struct{}) {
	const plenty = 16 << 20 // bytes of garbage
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * plenty / max(live[0].Value.Uint64(), plenty)
	debug.SetGCPercent(max(int(percent), 20))
	// Nothing refers to the new object, so the next collection frees it and calls us.
	runtime.AddCleanup(new([64]byte), limitGarbage, struct{}{})
}
