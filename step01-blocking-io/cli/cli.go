// Package cli is the start-up that all seven programs share: read the flags,
// listen, and say where.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/netip"
	"os"
	"os/signal"

	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

// Start parses the flags that main has defined, plus -addr, and returns a
// blocking listener. If it cannot, it says why in one line and exits.
func Start(step int) *sock.Listener {
	log.SetFlags(0)
	// Else one log line would kill us once its reader had gone, as with "| head".
	signal.Ignore(unix.SIGPIPE)
	addr := fmt.Sprintf("127.0.0.1:%d", 7100+step)
	flag.Func("addr", "listen on `HOST:PORT`; port 0 picks a free one (default "+addr+")",
		func(text string) error {
			addr = text
			_, err := sock.ParseAddr(text)
			return err
		})
	parseFlags()

	ln, err := sock.Listen(addr)
	if errors.Is(err, unix.EADDRINUSE) {
		log.Fatalf("%v; stop the program that has the port, or pick another with -addr "+
			"(through make: export PORTBASE=7200, in each terminal)", err)
	} else if err != nil {
		log.Fatalf("%v; choose another address with -addr", err)
	}
	fmt.Print(greeting(ln.Addr))
	return ln
}

func greeting(addr netip.AddrPort) string {
	text := fmt.Sprintf("listening on %s\nin another terminal: make connect ADDR=%[1]s\n", addr)
	if !addr.Addr().IsLoopback() {
		text += "warning: other machines can reach this address, and there is no authentication\n"
	}
	return text
}

// parseFlags is flag.Parse with a one-line complaint in place of the usage.
func parseFlags() {
	flag.CommandLine.Init(os.Args[0], flag.ContinueOnError)
	flag.CommandLine.SetOutput(io.Discard)
	err := flag.CommandLine.Parse(os.Args[1:])
	if err == nil && flag.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flag.Arg(0))
	}
	if errors.Is(err, flag.ErrHelp) {
		flag.CommandLine.SetOutput(os.Stdout)
		flag.PrintDefaults()
		os.Exit(0)
	} else if err != nil {
		log.Printf("%v; -help lists the flags", err)
		os.Exit(2)
	}
}
