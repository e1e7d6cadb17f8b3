package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"eventloop/docs/kit/child"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
)

// Some walls show only when one tries to add a feature. A patch is such an
// attempt. It is applied by the compiler's -overlay, so no step is changed.
type patch struct {
	beforeLoop string // a statement before the loop in server.go
	eachTurn   string // a statement at the top of that loop
	file       string // a new file, with what those need
}

const loopHead = "\n\tfor {\n"

func (d *demo) build(ctx context.Context, step course.Step, p patch) (string, error) {
	dir := filepath.Join(d.root, step.Dir)
	source, err := course.ReadText(filepath.Join(dir, "server.go"))
	if err != nil {
		return "", err
	}
	before, after, found := strings.Cut(source, loopHead)
	if !found {
		return "", fmt.Errorf("%s/server.go no longer has the loop that this demo adds to", step.Dir)
	}
	program := filepath.Join(d.bin, "patched-"+step.ID(), step.Dir)
	patched := proc.Package{Root: d.root, Dir: dir, Files: proc.Overlay{
		filepath.Join(dir, "server.go"): before + "\n" + p.beforeLoop + loopHead + p.eachTurn + "\n" + after,
		filepath.Join(dir, "patch.go"):  "package main\n" + p.file,
	}}
	if err := patched.Build(ctx, program); err != nil {
		return "", fmt.Errorf("building a patched copy of %s:\n%w", step.Dir, err)
	}
	return program, nil
}

// patched is like [demo.step], and also returns the server's standard input.
func (d *demo) patched(ctx context.Context, n int, p patch) (subject, io.WriteCloser, error) {
	d.cleanUp()
	program, err := d.build(ctx, course.Steps[n-1], p)
	if err != nil {
		return subject{}, nil, err
	}
	cmd := exec.Command(program, "-addr", "127.0.0.1:0")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return subject{}, nil, err
	}
	server, err := child.Serve(ctx, cmd, child.Listening)
	if err != nil {
		return subject{}, nil, err
	}
	s, err := d.adopt(ctx, server)
	return s, stdin, err
}
