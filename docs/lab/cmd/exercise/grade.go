package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

const warning = `This runs each student's code as you, with your files and your network. The limits stop accidents, not attacks.
Use a container or virtual machine that you can throw away: see docs/grading.md.`

// limits are what one hand-in may use.
type limits struct {
	time   time.Duration
	memory uint64
}

func (t tool) grade(ctx context.Context, o options) error {
	flags := flag.NewFlagSet("grade", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var limit limits
	flags.DurationVar(&limit.time, "time", 3*time.Minute, "")
	memory := flags.String("memory", "512MiB", "")
	out := flags.String("out", "docs/_out/grades", "")
	err := flags.Parse(o.rest)
	if err != nil || flags.NArg() > 0 || limit.time <= 0 {
		return errors.Join(err, errors.New("ARGS may hold -time 3m, -memory 512MiB and -out FILE"))
	}
	if limit.memory, err = humanize.ParseBytes(*memory); err != nil || limit.memory < 128<<20 {
		return fmt.Errorf("-memory is a size such as 1GiB, and the compiler needs at least 128MiB; not %q", *memory)
	}
	if strings.TrimSpace(o.dir) == "" {
		return errors.New("say where the hand-ins are, one folder for each student, as in: make grade DIR=handins")
	}
	class := t.loop(o.dir, o.cmd)
	list, err := class.upTo(o.stage)
	if err != nil {
		return err
	}
	names, err := class.handIns()
	if err != nil {
		return err
	}
	if class.checks, err = t.buildChecks(ctx); err != nil {
		return err
	}
	if inHome, ok := strings.CutPrefix(*out, "~/"); ok { // a shell leaves the ~ in -out=~/marks
		*out = filepath.Join(os.Getenv("HOME"), inHome)
	}
	sheet := markSheet{stages: len(list), file: t.loop(strings.TrimSuffix(strings.TrimSuffix(*out, ".csv"), ".json"), "").dir}

	t.printf("%s\n\n", term.Yellow(warning))
	for i, name := range names {
		term.Progress("marking %d of %d", i+1, len(names))
		student, doubt := class.handIn(name)
		row := student.mark(ctx, list, limit)
		if doubt != "" {
			row.note(doubt)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		row.Name, row.Folder = name, relative(class.dir, student.dir)
		sheet.rows = append(sheet.rows, row)
		// Written each time, so that an interruption keeps the rows so far.
		if err := sheet.write(); err != nil {
			return err
		}
		t.printf("%2d of %d  %-24q %s\n", row.Total, len(list), name, strings.Join(slices.Concat(row.Notes, row.Imports.notes()), "; "))
	}
	t.printf("\nWrote %s.csv and %[1]s.json\n", relative(t.root, sheet.file))
	return nil
}

// mark checks one hand-in. Whatever goes wrong goes in its row.
func (l loop) mark(ctx context.Context, list []task, limit limits) markRow {
	ctx, cancel := context.WithTimeout(ctx, limit.time)
	defer cancel()
	marked := markRow{Imports: l.imports()}
	release := guard(limit.memory)
	var trouble error
	if l.present() != nil {
		trouble = errors.New("no program was found")
	} else {
		for r, err := range test(ctx, l, list) {
			if trouble = err; err == nil {
				marked.add(r)
			}
		}
	}
	if release() {
		marked.note("stopped at the memory limit of " + humanize.IBytes(limit.memory))
	}
	if errors.Is(trouble, context.DeadlineExceeded) {
		marked.note(fmt.Sprint("stopped at the time limit of ", limit.time))
	} else if trouble != nil {
		marked.note("could not be checked: " + trouble.Error())
	}
	for len(marked.Stages) < len(list) {
		marked.Stages = append(marked.Stages, stageMark{Stage: len(marked.Stages) + 1, Result: "not checked"})
	}
	return marked
}

// borrowed is what a loop imports that would do its work for it.
type borrowed struct {
	Net    []string `json:"net"`
	Course []string `json:"course"`
}

// imports reads every file but the tests, so it works on code that does not compile.
// For another language it returns nil.
func (l loop) imports() *borrowed {
	if l.cmd != "" {
		return nil
	}
	found := &borrowed{[]string{}, []string{}}
	proc.WalkSources(l.top(), func(name string, text []byte) {
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || ofTheCourse.MatchString(name) {
			return
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly) // it gives what it could read
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			top, _, _ := strings.Cut(imported, "/")
			switch {
			case slices.Contains(slices.Concat(found.Net, found.Course), imported):
			case imported == "net/netip" || imported == "net/url": // these only parse text
			case top == "net" || imported == "crypto/tls":
				found.Net = append(found.Net, imported)
			case strings.HasPrefix(imported, "eventloop/step0") || strings.HasPrefix(imported, "eventloop/docs/"):
				found.Course = append(found.Course, imported)
			}
		}
	})
	return found
}

func (b *borrowed) notes() []string {
	if b == nil || len(b.Net)+len(b.Course) == 0 {
		return nil
	}
	return []string{"imports " + strings.Join(slices.Concat(b.Net, b.Course), ", ")}
}
