// Proxy passes each client on to another server, on one thread. It looks the
// name up off the loop, connects without blocking, and copies bytes both ways.
// On Ctrl-C or SIGTERM it takes no new clients, and lets the others finish.
//
// Chapter: docs/10-your-own-programs.md
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"os/signal"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step07-full-loop/ae"
)

func main() {
	p := &proxy{host: "localhost", port: 7107, tunnels: map[*tunnel]bool{}}
	flag.Func("to", "pass clients on to `HOST:PORT` (default localhost:7107)", p.setTarget)
	timeout := cli.Timeout("timeout", 5*time.Second, "give up on a connection that is not made in `DURATION`")
	grace := cli.Timeout("grace", 10*time.Second, "when stopping, give clients `DURATION` to finish")
	interrupted, restore := signal.NotifyContext(context.Background(), unix.SIGINT, unix.SIGTERM)
	p.ln, p.timeout, p.grace = cli.Start(8), *timeout, *grace

	var err error
	if p.loop, err = ae.New(""); err != nil {
		log.Fatal(err)
	}
	context.AfterFunc(interrupted, func() {
		restore()                // so that a second Ctrl-C does not wait
		_ = p.loop.Post(p.drain) // a closed loop has nothing to drain
	})
	if err := errors.Join(p.serve(), p.loop.Close()); err != nil {
		log.Fatal(err)
	}
}

func (p *proxy) setTarget(text string) error {
	host, digits, _ := net.SplitHostPort(strings.TrimSpace(text))
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || port == 0 || host == "" {
		return errors.New("want a host and a port, like localhost:7107")
	}
	p.host, p.port = host, uint16(port)
	return nil
}
