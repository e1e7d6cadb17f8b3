package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/verdict"
)

const (
	defaultDir = "myloop"
	ownPort    = 8 // above PORTBASE, after the steps'
)

// A loop is a program of the learner's own, and the track of its stages.
type loop struct {
	tool
	dir    string // absolute
	cmd    string // a shell command that starts it; without one, it is Go, and we build it
	checks string // from buildChecks
	// foreign is set for a folder whose go.mod is not to be relied on, or has none.
	foreign bool
}

// loop finds the folder that was typed. A command with no folder runs at the top of the course.
func (t tool) loop(dir, cmd string) loop {
	l := loop{tool: t, dir: strings.TrimSpace(dir), cmd: strings.TrimSpace(cmd)}
	if l.dir == "" && l.cmd == "" {
		l.dir = defaultDir
	}
	if !filepath.IsAbs(l.dir) {
		l.dir = filepath.Join(t.root, l.dir)
	}
	l.dir = filepath.Clean(l.dir)
	return l
}

// relative names a file from the top of the course, if it is inside it.
func relative(root, file string) string {
	if inside, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return file
}

func (l loop) shown() string {
	if l.dir == l.root {
		return "your server"
	}
	return relative(l.root, l.dir)
}

var shellSafe = regexp.MustCompile(`^[\w./-]+$`)

func quote(text string) string {
	if shellSafe.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// options returns what the learner must type again to mean this loop.
func (l loop) options() (typed string) {
	if l.dir != l.tool.loop("", l.cmd).dir {
		typed = " DIR=" + quote(relative(l.root, l.dir))
	}
	if l.cmd != "" {
		typed += " CMD=" + quote(l.cmd)
	}
	return typed
}

// present says what to do if there is no loop here, and is otherwise nil.
func (l loop) present() error {
	entries, err := os.ReadDir(l.dir)
	switch {
	case errors.Is(err, os.ErrNotExist) && l.cmd == "":
		return fmt.Errorf("there is no folder %s; start your loop with: make new%s", l.shown(), l.options())
	case err == nil && l.cmd == "" && !slices.ContainsFunc(entries, isGo):
		return fmt.Errorf("%s has no Go files; make new starts a loop, and CMD= runs another language", relative(l.root, l.dir))
	}
	return err
}

func isGo(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" && !entry.IsDir() }

// goCommand runs go in the loop's module, which no workspace above it knows.
func (l loop) goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = l.dir, append(os.Environ(), "GOWORK=off")
	proxy := filepath.Join(l.root, course.ProxyDir)
	if _, err := os.Stat(proxy); err == nil {
		address := strings.ReplaceAll((&url.URL{Scheme: "file", Path: proxy}).String(), ",", "%2C")
		cmd.Env = append(cmd.Env, "GOPROXY="+address+","+cmp.Or(os.Getenv("GOPROXY"), "https://proxy.golang.org"))
	}
	return cmd
}

var (
	moduleLine = regexp.MustCompile(`(?m)^module[ \t]+(\S+)`)
	position   = regexp.MustCompile(`^(\./)?\w[\w/-]*\.go:\d`)
)

// lacksModule reports whether go.mod or go.sum is gone or empty. go mod tidy
// empties go.sum, in a loop that does not use x/sys yet.
func (l loop) lacksModule() bool {
	return slices.ContainsFunc([]string{"go.mod", "go.sum"}, func(name string) bool {
		info, err := os.Stat(filepath.Join(l.dir, name))
		return err != nil || info.Size() == 0
	})
}

// build compiles the loop. What the compiler refuses is not an error: it comes back as complaints.
func (l loop) build(ctx context.Context, scratch, program, system string) (complaints []string, _ error) {
	replace := overlay{}
	args := []string{"build", "-buildvcs=false", "-o", program}
	if l.foreign || l.lacksModule() {
		theirs, _ := os.ReadFile(filepath.Join(l.dir, "go.mod")) // only for its name, if it has one
		// Our go.mod lets it fetch nothing, and import nothing from the course.
		name := defaultDir
		if m := moduleLine.FindSubmatch(theirs); m != nil {
			name = string(m[1])
		}
		module, err := l.module(name)
		if err != nil {
			return nil, err
		}
		for file, text := range module {
			replace[filepath.Join(l.dir, file)] = text
		}
		args = append(args, "-mod=readonly")
	}
	flag, err := l.overlayFlag(scratch, l.dir, replace, system)
	if refused, ok := errors.AsType[refusal](err); ok {
		return strings.Split(refused.Error(), "\n"), nil
	} else if err != nil {
		return nil, err
	}
	p, err := proc.Spawn(ctx, l.goCommand(append(args, flag, ".")...))
	if err != nil {
		return nil, err
	}
	if err := p.Wait(); err != nil {
		var r verdict.Result
		for line := range strings.Lines(cmp.Or(p.Output(), err.Error())) {
			if position.MatchString(line) {
				line = l.shown() + "/" + strings.TrimPrefix(line, "./")
			}
			if !strings.HasPrefix(line, "# ") {
				r.Keep(strings.TrimRight(line, "\n"))
			}
		}
		return r.Output, ctx.Err()
	}
	if info, err := os.Stat(program); err != nil || info.Mode()&0o100 == 0 {
		return []string{"this is not a program: its files must say package main"}, nil
	}
	return nil, nil
}

// commandLine builds the loop for make run.
func (l loop) commandLine(ctx context.Context, args []string) ([]string, error) {
	if err := l.present(); err != nil {
		return nil, err
	}
	program := filepath.Join(course.Bin(l.root), "loops", filepath.Base(l.dir))
	complaints, err := l.build(ctx, os.TempDir(), program, l.modelSystem(runtime.GOOS))
	if complaints != nil {
		return nil, fmt.Errorf("%s %s\n%s", l.shown(), verdict.Broken, strings.Join(complaints, "\n"))
	}
	return l.listening(program, ownPort, args), err
}
