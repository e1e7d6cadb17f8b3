package main

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"eventloop/docs/lab/internal/term"
)

// watch checks again after each save, and moves on when a task passes.
func (t tool) watch(ctx context.Context, on track, list []task) error {
	for seen := ""; ; {
		// Taken before the check, so that a save during it is not missed.
		before := map[string]sources{}
		for _, each := range list {
			if before[each.work] == nil {
				before[each.work] = readSources(each.work)
			}
		}
		current, err := t.check(ctx, on, list, seen)
		if err != nil || current == nil {
			return err
		}
		if list = on.again(list, current.task); !current.unbuilt {
			seen = current.name
		}
		t.printf("%s\n", term.Dim("Waiting for you to save. Ctrl-C stops."))
		if err := awaitSave(ctx, current.work, before[current.work]); err != nil {
			return err
		}
		t.printf("\n%s\n", term.Bold("Checking again at ", time.Now().Format(time.TimeOnly)))
	}
}

// sources is a digest of each source file in a folder, by path.
type sources map[string][sha256.Size]byte

// Anything else may be written by the program under test, or by its compiler,
// and would start a new check at the end of each one.
var sourceTypes = strings.Fields(`.go .mod .c .h .cc .cpp .hpp .cs .clj .cr .d .dart .erl .ex .exs .hs .java .jl .js .mjs
	.cjs .kt .lisp .lua .ml .nim .odin .php .pl .py .rb .rkt .rs .scala .scm .sh .swift .tcl .ts .zig`)

// walkSources visits the learner's own source files. What cannot be read, the
// compiler will report.
func walkSources(dir string, visit func(name string, text []byte)) {
	folder := os.DirFS(dir)
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		foreign := entry.Name()[0] == '.' || slices.Contains([]string{"vendor", "node_modules", "target"}, entry.Name()) ||
			path.Ext(name) == ".saved"
		if foreign && entry.IsDir() {
			return fs.SkipDir
		}
		if info, err := fs.Stat(folder, name); err == nil && info.Mode().IsRegular() && !foreign &&
			slices.Contains(sourceTypes, path.Ext(name)) {
			text, _ := fs.ReadFile(folder, name)
			visit(name, text)
		}
		return nil
	})
}

func readSources(dir string) sources {
	found := sources{}
	walkSources(dir, func(name string, text []byte) { found[name] = sha256.Sum256(text) })
	return found
}

// awaitSave compares contents, because neither change notices nor times can
// be trusted across a rename or a mount. It waits for two looks to agree, so
// that a file is not checked half written.
func awaitSave(ctx context.Context, dir string, before sources) error {
	for last, tick := before, time.Tick(150*time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick:
		}
		now := readSources(dir)
		if !maps.Equal(now, before) && maps.Equal(now, last) {
			return nil
		}
		last = now
	}
}
