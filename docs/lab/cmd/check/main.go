// Check runs the shared checks against an echo server written in any language.
// Its manual is docs/tools.md.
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
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/term"
)

type options struct {
	addr, command, dir, name string
	patience                 time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.command, "cmd", "", "a shell `command` that starts the server, given -addr 127.0.0.1:0")
	flag.StringVar(&o.dir, "dir", "", "the `folder` of a server in Go; with -cmd, where to run that")
	flag.StringVar(&o.name, "name", "", "an `exercise` that is an echo server")
	flag.StringVar(&o.addr, "addr", "", "the `HOST:PORT` of a server that is running, or just its port")
	flag.DurationVar(&o.patience, "patience", 3*time.Second, "give up on a server that is silent for this long")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if flag.NArg() > 0 {
			return fmt.Errorf("unexpected argument %q; a server's own flags go inside CMD='...'", flag.Arg(0))
		}
		return o.run(ctx, os.Stdout)
	})
}

func (o options) run(ctx context.Context, out io.Writer) error {
	o.command = strings.TrimSpace(o.command)
	switch {
	case o.patience <= 0:
		return errors.New("-patience must be more than zero, as in -patience 5s")
	case (o.addr == "") == (o.command+o.dir+o.name == ""), o.command != "" && o.name != "":
		return errors.New("name one server, as in:\n  make check CMD='python3 server.py'\n" +
			"  make check DIR=myloop\n  make check ADDR=127.0.0.1:7103")
	case o.addr != "":
		addr, err := parseAddr(o.addr)
		if err != nil {
			return err
		}
		return suite(ctx, out, echocheck.Server{Dial: echocheck.TCP(addr, o.patience)}, func() string { return "" })
	}
	s, err := o.start(ctx)
	if err != nil {
		return err
	}
	defer s.Stop()
	s.GuardMemory()
	return suite(ctx, out, s.Target(o.patience), s.Output)
}

func (o options) start(ctx context.Context) (*child.Server, error) {
	cmd := child.Shell(o.command, "-addr", "127.0.0.1:0")
	cmd.Dir = o.dir
	if o.command == "" {
		root, err := course.Root()
		if err != nil {
			return nil, err
		}
		dir, err := proc.FindLearner(root, o.dir, o.name)
		if err != nil {
			return nil, err
		} else if proc.NeedsModel(dir) {
			_ = os.Setenv("EVENTLOOP_KERNEL", "model") // it fails only for a bad name
		}
		program, _, err := proc.BuildLearner(ctx, dir, "", filepath.Join(course.Bin(root), "lab"))
		if err != nil {
			return nil, err
		}
		cmd = exec.Command(program, "-addr", "127.0.0.1:0")
	}
	// It stays open, for a server that watches standard input.
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	s, err := child.Serve(ctx, cmd, child.Listening)
	if err != nil {
		return nil, fmt.Errorf("starting your server with -addr 127.0.0.1:0: %w", err)
	}
	return s, nil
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

// suite stops at the first failure, because one fault fails several checks and
// only the first of them names its cause.
func suite(ctx context.Context, out io.Writer, server echocheck.Server, printed func() string) error {
	passed, all := 0, len(echocheck.Checks)
	var unchecked echocheck.Skipped
	for _, check := range echocheck.Checks {
		term.Progress("      %s...", check.Name)
		earlier, result := len(printed()), make(chan error, 1)
		go func() { result <- check.Run(server) }()
		var err error
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err = <-result:
		}
		term.ClearProgress()
		if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" && passed == 0 && server.Process == nil {
			return fmt.Errorf("cannot connect (%w);\nstart your server first, and check its address", op)
		} else if failure, ok := errors.AsType[*echocheck.Failure](err); ok {
			fmt.Fprintln(out, term.Red("FAIL "), check.Name)
			explain(out, check, failure, printed()[earlier:])
			fmt.Fprintf(out, "\n%d of %d passed. Fix this one and run it again.\n", passed, all)
			return term.ErrReported
		} else if errors.As(err, &unchecked) {
			fmt.Fprintln(out, term.Yellow("skip "), check.Name)
		} else {
			fmt.Fprintln(out, term.Green("ok   "), check.Name)
			passed++
		}
	}
	if passed == all {
		fmt.Fprintf(out, "\nAll %d passed.\n", all)
		return nil
	}
	fmt.Fprintf(out, "\n%d passed. %d could not be checked: that %s.\n", passed, all-passed, unchecked)
	if server.Process == nil {
		fmt.Fprintln(out, "Let the check start your server, as in: make check CMD='python3 server.py'")
	}
	return nil
}

func explain(out io.Writer, check echocheck.Check, failure *echocheck.Failure, printed string) {
	fmt.Fprintf(out, "\n%s\n\n%s\n\n%s\n  Read: %s\n",
		report.Wrap("  ", "Expected: "+check.Expected+"."), report.Wrap("  ", failure.Happened.Error()),
		report.Wrap("  ", "Likely cause: "+failure.Cause+"."), course.Steps[check.Chapter-1].Chapter)
	if printed = strings.TrimSpace(printed); printed == "" {
		return
	}
	// Go says why it crashed at the start, and Python at the end.
	lines := strings.Split(printed, "\n")
	if len(lines) > 20 {
		lines = slices.Concat(lines[:10], []string{"..."}, lines[len(lines)-10:])
	}
	fmt.Fprintln(out, "\n  Meanwhile, the server printed:")
	for _, line := range lines {
		fmt.Fprintf(out, "    %.200s\n", line)
	}
}
