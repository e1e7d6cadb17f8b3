// Step 07 gathers the map and the list into one loop, package ae, and adds
// hooks, a wake-up and a clean stop. It serves the Redis protocol or, with
// -echo, the same echo as step 06.
//
// It imports sock and cli from step 01, echo from step 02, fileevent and
// poller from step 05, and timeevent from step 06.
//
// Chapters: docs/07-full-loop.md and docs/08-redis-server.md
package main

import (
	"context"
	"flag"
	"log"
	"math"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step05-file-events/poller"
	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/kvserver"
)

func main() {
	backend := cli.Backend(poller.Names())
	echo := flag.Bool("echo", false, "serve echo, not the Redis protocol")
	maxClients := cli.Count("maxclients", kvserver.DefaultMaxClients, math.MaxInt32, "turn away clients beyond `N`")
	hz := cli.Count("hz", kvserver.DefaultHz, kvserver.MaxHz, "run serverCron `N` times a second")
	idle := cli.Timeout("timeout", 0, "close a client that is silent for `DURATION`")
	// Before the first line is printed, so that no Ctrl-C after it is missed.
	interrupted, _ := signal.NotifyContext(context.Background(), unix.SIGINT, unix.SIGTERM)
	// A second Ctrl-C kills us, in case a callback is stuck and the first is never seen.
	context.AfterFunc(interrupted, func() { signal.Reset(unix.SIGINT) })
	ln := cli.Start(7)

	loop, err := ae.New(*backend)
	if err != nil {
		log.Fatal(err)
	}
	if *echo {
		err = runEcho(interrupted, ln, loop, *maxClients, *idle)
	} else {
		config := kvserver.Config{MaxClients: *maxClients, Hz: *hz}
		if *idle != cli.Never {
			config.IdleTimeout = *idle
		}
		err = runRedis(interrupted, ln, loop, config)
	}
	if err != nil {
		log.Fatal(err)
	}
	if err := loop.Close(); err != nil {
		log.Fatal(err)
	}
}

func runEcho(interrupted context.Context, ln *sock.Listener, loop *ae.Loop, maxClients int, idle time.Duration) error {
	if err := loop.Resize(maxClients + 1); err != nil { // one more, for the listener
		return err
	}
	context.AfterFunc(interrupted, loop.Stop)
	return serve(ln, loop, idle)
}
