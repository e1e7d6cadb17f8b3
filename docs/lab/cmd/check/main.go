// Check runs the echo suite against a server written in any language. Its
// manual is docs/tools.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/term"
)

func main() {
	typed := flag.String("addr", "", "the echo server's `HOST:PORT`, or just its port")
	patience := flag.Duration("patience", 2*time.Second, "give up on a server that is silent for this long")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if *typed == "" || flag.NArg() > 0 {
			return errors.New("say where your server listens, as in: make check ADDR=127.0.0.1:7103")
		}
		if *patience <= 0 {
			return errors.New("-patience must be more than zero, as in -patience 5s")
		}
		addr, err := parseAddr(*typed)
		if err != nil {
			return err
		}
		return run(ctx, os.Stdout, addr, *patience)
	})
}

// parseAddr takes a missing host to mean this machine.
func parseAddr(typed string) (string, error) {
	addr := strings.Join(strings.Fields(typed), "")
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if n, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || n == 0 {
		return "", fmt.Errorf("%q is not a host and a port, such as 127.0.0.1:7103", typed)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// run stops at the first failure, because one fault fails several checks and
// only the first of them names its cause.
func run(ctx context.Context, out io.Writer, addr string, patience time.Duration) error {
	for i, check := range echocheck.Checks {
		term.Progress("      %s...", check.Name)
		result := make(chan error, 1)
		go func() { result <- check.Run(addr, patience) }()
		var err error
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err = <-result:
		}
		term.ClearProgress()
		if err == nil {
			fmt.Fprintln(out, term.Green("ok   "), check.Name)
			continue
		}
		if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" && i == 0 {
			return fmt.Errorf("cannot connect to %s (%w);\nstart your server first, and check its address", addr, op.Err)
		}
		fmt.Fprintln(out, term.Red("FAIL "), check.Name)
		explain(out, check, err)
		fmt.Fprintf(out, "\n%d of %d passed. Fix this one and run it again.\n", i, len(echocheck.Checks))
		return term.ErrReported
	}
	fmt.Fprintf(out, "\nAll %d passed.\n", len(echocheck.Checks))
	return nil
}

func explain(out io.Writer, check echocheck.Check, failure error) {
	cause, chapter := check.Cause, check.Chapter
	if speaksRedis(failure) {
		cause, chapter = "this server speaks the Redis protocol; give step 07 -echo", 7
	}
	fmt.Fprintf(out, "\n%s\n\n%s\n  Read: %s\n", report.Wrap("  ", failure.Error()),
		report.Wrap("  ", "Likely cause: "+cause+"."), course.Steps[chapter-1].Chapter)
}

// speaksRedis knows the answers to "hello", which is a Redis command: an error
// or an array.
func speaksRedis(failure error) bool {
	_, reply, _ := strings.Cut(failure.Error(), `"hello\n"`+"\ncame back: ")
	return strings.HasPrefix(reply, `"-`) || strings.HasPrefix(reply, `"*`)
}
