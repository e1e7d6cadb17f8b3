package playground

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/kit/play"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/editor"
	"eventloop/docs/lab/internal/playground/hook"
	"eventloop/docs/lab/internal/stages"
	"eventloop/docs/lab/internal/term"
	"eventloop/docs/lab/internal/wasm"
)

// Options says what to build, and where.
type Options struct {
	Root, Dir string
	// Name is an exercise, and Loop the folder of the reader's own loop. With
	// either, the page also runs the reader's code.
	Name, Loop string
	// Highlight turns a file of Go into HTML, line by line.
	Highlight func(source string) ([]template.HTML, error)
	// Render is [editor.Options.Render]. Without it, the page has no editor.
	Render func(file string) (template.HTML, error)
}

// driver is added to each main package.
const driver = "package main\n\nimport _ \"eventloop/docs/kit/play\"\n"

// A builder has the files that go into the programs.
type builder struct {
	Options
	folder  wasm.Folder
	sources map[string]string // by path from Root
	mains   []string          // the folders that get the driver
}

// Write builds the steps from the working tree, and writes Dir/index.html.
func Write(ctx context.Context, o Options) error {
	b := &builder{Options: o, folder: wasm.Folder{Dir: o.Dir, Cache: course.Bin(o.Root)}, sources: map[string]string{}}
	c := contents{Lessons: play.Lessons, First: "step=01"}
	programs := map[string]string{}
	for _, step := range course.Steps {
		programs["step"+step.ID()] = step.Dir
	}
	err := b.readCourse()
	if err != nil {
		return err
	}
	if c.Mine, err = b.readMine(); err != nil {
		return err
	} else if c.Mine != nil {
		programs["mine"] = c.Mine.dir
	}
	model, err := b.overlay()
	if err != nil {
		return err
	}
	if c.Programs, err = b.compile(ctx, model, programs); err != nil {
		return err
	}
	if c.Sources, err = b.highlight(programs); err != nil {
		return err
	}
	var markup template.HTML
	if o.Render != nil {
		options := editor.Options{Root: o.Root, Folder: b.folder, Play: model, Render: o.Render}
		if c.Mine != nil {
			options.Mine = c.Mine.start
		}
		if err := editor.Write(ctx, options); err != nil {
			return err
		}
		markup = editor.Markup
	}
	return c.write(ctx, o.Root, b.folder, "index.html", "../index.html", markup)
}

// readCourse reads the steps and their exercises.
func (b *builder) readCourse() error {
	b.mains = []string{stages.AnswerDir}
	for _, step := range course.Steps {
		if err := b.read(filepath.Join(b.Root, step.Dir), step.Dir); err != nil {
			return err
		}
		exercises, _ := fs.Glob(os.DirFS(b.Root), step.Dir+"/exercises/*/main.go") // the pattern is well formed
		for _, file := range append(exercises, step.Dir+"/main.go") {
			b.mains = append(b.mains, path.Dir(file))
		}
	}
	return nil
}

// read takes the Go files in and below dir, as if they were at the path as.
func (b *builder) read(dir, as string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && file != "." && (entry.Name()[0] == '.' || entry.Name() == "vendor"):
			return fs.SkipDir
		case path.Ext(file) == ".go" && !strings.HasSuffix(file, "_test.go"):
			b.sources[path.Join(as, file)], err = course.ReadText(filepath.Join(dir, file))
		}
		return err
	})
}

// overlay puts the programs on the model kernel, with the driver and its hooks.
func (b *builder) overlay() (overlay.Overlay, error) {
	changed := map[string]string{}
	for file, text := range b.sources {
		if hooked := hook.Add(text); hooked != text || strings.HasPrefix(file, loopDir+"/") {
			changed[file] = hooked
		}
	}
	for _, dir := range b.mains {
		changed[dir+"/playground.go"] = driver
	}
	base, out := map[string]string{}, filepath.Join(b.folder.Cache, "model")
	for file, text := range changed {
		stored := filepath.Join(out, fmt.Sprintf("%.8x-%s", sha256.Sum256([]byte(text)), path.Base(file)))
		if err := course.WriteFile(stored, []byte(text)); err != nil {
			return overlay.Overlay{}, err
		}
		base[filepath.Join(b.Root, file)] = stored
	}
	return overlay.Build(overlay.Options{Root: b.Root, Base: base, Signals: true, Out: out})
}

// compile builds into the cache, where the go command finds the programs up to
// date the next time. It returns their parcels.
func (b *builder) compile(ctx context.Context, model overlay.Overlay, programs map[string]string) (map[string]string, error) {
	out := filepath.Join(b.folder.Cache, "wasm", "play") + string(filepath.Separator)
	names := slices.Sorted(maps.Keys(programs))
	args := []string{"-overlay=" + model.Path, "-ldflags=-s", "-o", out}
	for _, name := range names {
		args = append(args, "./"+programs[name])
	}
	if _, err := wasm.Go(ctx, b.Root, "building the steps for the browser", "build", args...); err != nil {
		return nil, err
	}
	term.Progress("packing the steps for the browser")
	parcels := make([]string, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() (err error) {
			parcels[i], err = b.folder.AddFile(out + path.Base(programs[name]))
			return err
		})
	}
	err := group.Wait()
	byName := map[string]string{}
	for i, name := range names {
		byName[name] = parcels[i]
	}
	return byName, err
}

// highlight stores the files in which a program can be seen to stop.
func (b *builder) highlight(programs map[string]string) (parcel string, err error) {
	term.Progress("colouring the source for the playground")
	lines := map[string][]template.HTML{}
	for file, text := range b.sources {
		aside := slices.ContainsFunc(strings.Split(file, "/"), func(dir string) bool {
			return dir == "exercises" || dir == "examples" || dir == "resp" || dir == "store"
		})
		if aside && path.Dir(file) != programs["mine"] {
			continue
		}
		if lines[file], err = b.Highlight(text); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(lines)
	if err != nil {
		return "", err
	}
	return b.folder.Add(text)
}
