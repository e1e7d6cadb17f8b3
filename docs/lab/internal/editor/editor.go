// Package editor is the half of the playground in which the reader changes the
// code. This package writes its files; package build does its work in the page.
package editor

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/term"
	"eventloop/docs/lab/internal/wasm"
)

//go:embed assets
var assets embed.FS

// Markup is the editor's section of a page, which must also load wasm.js,
// editor.js and editor.css.
var Markup = template.HTML(asset("editor.html"))

func asset(name string) string {
	text, _ := assets.ReadFile("assets/" + name) // it is embedded
	return string(text)
}

// Options says what to write, and where.
type Options struct {
	Root   string
	Folder wasm.Folder
	// Play is the overlay with which Run builds a program.
	Play overlay.Overlay
	// Render turns a Markdown file, named from Root, into HTML for the page.
	Render func(file string) (template.HTML, error)
	// Mine is an exercise's name, or the folder of the reader's own loop. If it
	// is set, the editor starts from the reader's code there, and not the starter.
	Mine string
}

// An entry is a line of the editor's list, and says where the rest of its project is.
type entry struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Group  string `json:"group"`
	Parcel string `json:"parcel"`
}

// The programs that the editor runs, as parcels.
type tools struct {
	Builder string `json:"builder"`
	Compile string `json:"compile"`
	Link    string `json:"link"`
}

// Write writes editor.js, editor.css and the parcels that they load.
func Write(ctx context.Context, o Options) error {
	var index struct {
		tools
		Projects []entry `json:"projects"`
	}
	var err error
	if index.tools, err = o.buildTools(ctx); err != nil {
		return err
	}
	projects, err := o.projects(ctx, index.tools)
	if err != nil {
		return err
	}
	for _, p := range projects {
		parcel, err := addJSON(o.Folder, p)
		if err != nil {
			return err
		}
		index.Projects = append(index.Projects, entry{p.ID, p.Title, p.group, parcel})
	}
	text, err := json.Marshal(index)
	if err != nil {
		return err
	}
	script := fmt.Appendf(nil, "\"use strict\";\nconst editorIndex = %s;\n", text)
	names, _ := fs.Glob(assets, "assets/*.js") // the pattern is well formed
	for _, name := range names {
		script = append(script, asset(filepath.Base(name))...)
	}
	return errors.Join(
		course.WriteFile(filepath.Join(o.Folder.Dir, "editor.js"), script),
		course.WriteFile(filepath.Join(o.Folder.Dir, "editor.css"), []byte(asset("editor.css"))))
}

// buildTools builds into the cache, where the go command finds them up to date the next time.
func (o Options) buildTools(ctx context.Context) (t tools, _ error) {
	out := filepath.Join(o.Folder.Cache, "wasm") + string(filepath.Separator)
	_, err := wasm.Go(ctx, filepath.Join(o.Root, "docs/lab"), "building Go's compiler for the browser (a minute or two, once)",
		"build", "-ldflags=-s", "-o", out, "cmd/compile", "cmd/link", "./internal/editor/inpage")
	if err != nil {
		return t, err
	}
	term.Progress("packing Go's compiler for the browser")
	var group errgroup.Group
	for name, parcel := range map[string]*string{"compile": &t.Compile, "link": &t.Link, "inpage": &t.Builder} {
		group.Go(func() (err error) {
			*parcel, err = o.Folder.AddFile(out + name)
			return err
		})
	}
	err = group.Wait()
	return t, err
}

func addJSON[T any](folder wasm.Folder, value T) (parcel string, _ error) {
	text, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return folder.Add(text)
}

func writeJSON[T any](file string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return course.WriteFile(file, text)
}
