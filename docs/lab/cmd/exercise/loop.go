package main

import (
	"context"
	"errors"
	"fmt"
	"os"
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

// options returns what the learner must type again to mean this loop.
func (l loop) options() (typed string) {
	if l.dir != l.tool.loop("", l.cmd).dir {
		typed = " DIR=" + proc.Quote(relative(l.root, l.dir))
	}
	if l.cmd != "" {
		typed += " CMD=" + proc.Quote(l.cmd)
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

// top is the folder that holds all of the loop's code.
func (l loop) top() string { return proc.ModuleTop(l.root, l.dir) }

// source is the loop as the go command is to see it.
func (l loop) source() proc.Package {
	p := proc.Package{Root: l.root, Dir: l.dir, Top: l.top()}
	p.OurModule = l.foreign || p.LacksModule()
	return p
}

var position = regexp.MustCompile(`^(\./)?\w[\w/-]*\.go:\d`)

// build compiles the loop. What the compiler refuses is not an error: it comes back as complaints.
func (l loop) build(ctx context.Context, program, system string) (complaints []string, _ error) {
	p := l.source()
	p.System = system
	err := p.Build(ctx, program)
	if refused, ok := errors.AsType[proc.Refusal](err); ok {
		return strings.Split(refused.Error(), "\n"), nil
	} else if printed, ok := errors.AsType[proc.Complaints](err); ok {
		var r verdict.Result
		for line := range strings.SplitSeq(string(printed), "\n") {
			if position.MatchString(line) {
				line = l.shown() + "/" + strings.TrimPrefix(line, "./")
			}
			if !strings.HasPrefix(line, "# ") {
				r.Keep(line)
			}
		}
		return r.Output, nil
	} else if err != nil {
		return nil, err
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
	complaints, err := l.build(ctx, program, l.modelSystem(runtime.GOOS))
	if complaints != nil {
		return nil, fmt.Errorf("%s %s\n%s", l.shown(), verdict.Broken, strings.Join(complaints, "\n"))
	}
	return l.listening(program, ownPort, args), err
}
