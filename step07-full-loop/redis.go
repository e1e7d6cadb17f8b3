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
		limitGarbageLater(100)
	}
	return kvserver.Serve(interrupted, ln, loop, config)
}

// limitGarbage runs after every collection. By default Go collects again when the
// heap has doubled. That is too often for a small heap, which may have 16 MiB of
// garbage. And it is too late for a large one with few pointers, which is cheap to
// collect: that may grow by as little as a fifth.
func limitGarbage(was int) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, pointers := max(heap[0].Value.Uint64(), 4<<20), heap[1].Value.Uint64()
	garbage := max(16<<20, live/5, min(6*pointers, live))
	percent := int((100*garbage + live/2) / live)
	if percent != was { // setting it stops every goroutine for a moment
		debug.SetGCPercent(percent)
	}
	limitGarbageLater(percent)
}

// limitGarbageLater makes an object that nothing refers to. The next collection
// frees it, and then calls limitGarbage.
func limitGarbageLater(percent int) { runtime.AddCleanup(new([64]byte), limitGarbage, percent) }
