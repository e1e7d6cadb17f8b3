// Package playground writes the page in which a reader runs the steps, and
// steps through recordings. docs/playground.md is its manual.
//
// What happens in the page is decided by package play, in docs/kit. The scripts
// here draw its frames, and send it the reader's moves.
package playground

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eventloop/docs/kit/play"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/story"
	"eventloop/docs/lab/internal/wasm"
)

//go:embed assets
var assets embed.FS

var page = template.Must(template.ParseFS(assets, "assets/page.html"))

// scripts make up play.js, in this order.
var scripts = []string{"draw.js", "panes.js", "live.js", "viewer.js", "main.js"}

// theme is what the page shares with the book.
var theme = []string{"frame.css", "text.css", "book.js", "loop.svg"}

const themeDir = "docs/lab/cmd/book/assets"

// A contents says what a page offers. It is the catalogue of play.d.ts.
type contents struct {
	Lessons    []play.Lesson     `json:"lessons"`
	Programs   map[string]string `json:"programs"`
	Sources    string            `json:"sources"`
	Mine       *mine             `json:"mine,omitempty"`
	Recordings []shelved         `json:"recordings"`
	First      string            `json:"first"`
}

type shelved struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Chapter int    `json:"chapter"`
	Parcel  string `json:"parcel"`
}

// WriteTrace writes a page that opens on a trace that has just been made, with
// the committed recordings to compare it with. It builds nothing.
func WriteTrace(ctx context.Context, root, file string, r story.Recording, origin string) error {
	folder := wasm.Folder{Dir: filepath.Dir(file), Cache: course.Bin(root)}
	c := contents{First: "show=traced"}
	chapter := slices.IndexFunc(scene.Subjects, func(s scene.Subject) bool { return s.Name == r.Name }) + 1
	if err := c.shelve(folder, shelved{Name: "traced", Label: "this one", Chapter: chapterOf(chapter)}, r, origin); err != nil {
		return err
	}
	home := "../README.md"
	if _, err := os.Stat(filepath.Join(root, course.SiteDir, "index.html")); err == nil {
		home = "../" + filepath.Base(course.SiteDir) + "/index.html"
	}
	return c.write(ctx, root, folder, filepath.Base(file), home, "")
}

// chapterOf takes a place among the subjects, from 1, or 0 for the reader's own server.
func chapterOf(subject int) int {
	if subject == 0 {
		return len(play.Lessons)
	}
	return min(subject, len(play.Lessons))
}

func (c *contents) shelve(folder wasm.Folder, entry shelved, r story.Recording, origin string) error {
	text, err := story.Tell(r).Recording(origin).Encode()
	if err != nil {
		return err
	}
	entry.Parcel, err = folder.Add(text)
	c.Recordings = append(c.Recordings, entry)
	return err
}

// write adds the committed recordings, and writes the page and its scripts.
func (c *contents) write(ctx context.Context, root string, folder wasm.Folder, name, home string, editor template.HTML) error {
	for i, subject := range scene.Subjects {
		r, err := story.LoadCommitted(root, subject.Name)
		if err != nil {
			return err
		}
		entry := shelved{Name: subject.Name, Label: strings.TrimPrefix(subject.Name, "step"), Chapter: chapterOf(i + 1)}
		if err := c.shelve(folder, entry, r, "Real calls, recorded on Linux with strace."); err != nil {
			return err
		}
	}
	var html bytes.Buffer
	errs := []error{page.Execute(&html, struct {
		Catalogue *contents
		Home      string
		Editor    template.HTML
	}{c, home, editor})}
	files := map[string][]byte{name: html.Bytes(), "play.css": asset("play.css"), "play.js": []byte("\"use strict\";\n")}
	for _, script := range scripts {
		files["play.js"] = append(files["play.js"], asset(script)...)
	}
	for _, file := range theme {
		content, err := os.ReadFile(filepath.Join(root, themeDir, file))
		files[file], errs = content, append(errs, err)
	}
	for file, content := range files {
		errs = append(errs, course.WriteFile(filepath.Join(folder.Dir, file), content))
	}
	return errors.Join(append(errs, folder.WriteRuntime(ctx))...)
}

func asset(name string) []byte {
	content, _ := assets.ReadFile("assets/" + name) // it is embedded
	return content
}
