package main

import (
	"context"
	"io"
	"strings"
)

var tangle = wall{
	title: "a second kind of descriptor",
	question: "We want to type commands at the server, so we add its standard input to the epoll set. " +
		"The loop stays as it is. What happens when we type?",
	choices: []string{"the line is echoed, like a client's", "the line is ignored", "the server crashes"},
	run:     (*demo).tangle,
	aside:   (*demo).levelAndEdge,
}

const console = `
import ("fmt"; "golang.org/x/sys/unix")

func console(fd int) {
	buf := make([]byte, 64)
	n, _ := unix.Read(fd, buf)
	fmt.Printf("console: %q\n", buf[:max(n, 0)])
}`

func (d *demo) tangle(ctx context.Context) (finding, error) {
	d.say("In a copy of each server we add one line before the loop, " +
		"to watch standard input too. Then we type \"status\".")
	tangled, err := d.typeAt(ctx, 4, "s.control(unix.EPOLL_CTL_ADD, 0, unix.EPOLLIN)")
	if err != nil {
		return unclear, err
	}
	apart, err := d.typeAt(ctx, 5, "s.files.Add(0, poller.Readable, console)")
	if err != nil || tangled.serving || !strings.Contains(tangled.said, "nil pointer") ||
		!apart.serving || !strings.Contains(apart.said, "status") {
		return unclear, err
	}
	return finding{2, "Step 04's loop takes whatever is not the listener for an echo client, so it " +
		"looked up s.clients[0], got nil and crashed. Waiting and echoing are mixed together: each new " +
		"kind of descriptor means editing the loop. Step 05 keeps a callback with each descriptor, " +
		"and its loop needed no change."}, nil
}

type reaction struct {
	said    string
	serving bool
}

func (d *demo) typeAt(ctx context.Context, n int, line string) (reaction, error) {
	s, stdin, err := d.patched(ctx, n, patch{beforeLoop: line, file: console})
	if err != nil {
		return reaction{}, err
	}
	if _, err := io.WriteString(stdin, "status\n"); err != nil {
		return reaction{}, err
	}
	r := reaction{said: "nothing"}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// Saying nothing is a reaction too.
	_ = s.Await(waiting, func(output string) bool {
		for line := range strings.Lines(output) {
			if strings.HasSuffix(line, "\n") && (strings.HasPrefix(line, "panic:") || strings.HasPrefix(line, "console:")) {
				r.said = strings.TrimSpace(strings.Replace(line, "runtime error: ", "", 1))
				return true
			}
		}
		return false
	})
	_, lost := s.RoundTrips(ctx, 0)
	if ctx.Err() != nil {
		return r, ctx.Err()
	}
	client := "has lost its connection"
	if r.serving = lost == nil; r.serving {
		client = "is still served"
	}
	d.print("\n")
	d.result(d.name(n), "+ %s\n%11s%s\n%11sits client %s", line, "", r.said, "", client)
	return r, nil
}
