package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"eventloop/docs/kit/child"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/report"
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
	dir, out := filepath.Join(d.root, step.Dir), filepath.Join(d.bin, "patched-"+step.ID())
	source, err := manuscript.ReadText(os.DirFS(dir), "server.go")
	if err != nil {
		return "", err
	}
	before, after, found := strings.Cut(source, loopHead)
	if !found {
		return "", fmt.Errorf("%s/server.go no longer has the loop that this demo adds to", step.Dir)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(dir, "server.go"): filepath.Join(out, "server.txt"),
		filepath.Join(dir, "patch.go"):  filepath.Join(out, "patch.txt"),
	}})
	if err != nil {
		return "", err
	}
	for name, content := range map[string]string{
		"server.txt":   before + "\n" + p.beforeLoop + loopHead + p.eachTurn + "\n" + after,
		"patch.txt":    "package main\n" + p.file,
		"overlay.json": string(overlay),
	} {
		if err := report.Save(filepath.Join(out, name), content); err != nil {
			return "", err
		}
	}
	program := filepath.Join(out, step.Dir)
	build := exec.CommandContext(ctx, "go", "build", "-C", dir,
		"-overlay", filepath.Join(out, "overlay.json"), "-o", program)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building a patched copy of %s: %w\n%s", step.Dir, err, output)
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
