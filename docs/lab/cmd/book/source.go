package main

import (
	"cmp"
	"html/template"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"eventloop/docs/lab/internal/manuscript"
)

// trail links to each folder above a file, and ends with its name.
func trail(file string) []link {
	names := strings.Split(file, "/")
	var links []link
	for i, name := range names {
		links = append(links, link{Text: name})
		// The lab is not the lesson, so no trail leads into all of docs.
		if i < len(names)-1 && names[0] != "docs" {
			links[i].URL = "/" + path.Join(names[:i+1]...)
		}
	}
	return links
}

// source shows a file with numbered lines, as a Git host does.
func (s *site) source(file string) (*document, error) {
	code, err := s.read(file)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(code) {
		code = "This file is not text.\n"
	}
	lines, err := highlight(cmp.Or(strings.TrimPrefix(path.Ext(file), "."), path.Base(file)), code)
	if err != nil {
		return nil, err
	}
	for i := range lines {
		lines[i].Number = i + 1
	}
	body, err := fragment("source", struct {
		Trail   []link
		Listing listing
	}{trail(file), listing{Kind: "numbered", Lines: lines}})
	return &document{File: file, Title: file, Kind: "source", Body: body}, err
}

// folder lists what is in a folder, above its README.
func (s *site) folder(dir string) (*document, error) {
	items, err := fs.ReadDir(s.repo, dir)
	if err != nil {
		return nil, err
	}
	var folders, files []link
	for _, item := range items {
		l := link{item.Name(), "/" + path.Join(dir, item.Name())}
		switch {
		case manuscript.Ignored(s.repo, path.Join(dir, item.Name())):
		case item.IsDir():
			folders = append(folders, link{l.Text + "/", l.URL})
		case item.Type().IsRegular():
			files = append(files, l)
		}
	}
	doc := &document{File: path.Join(dir, "README.md"), Title: dir, Kind: "source"}
	var readme template.HTML
	if s.exists(doc.File) {
		page, err := s.markdown(doc.File)
		if err != nil {
			return nil, err
		}
		readme = page.Body
	}
	doc.Body, err = fragment("folder", struct {
		Trail, Items []link
		Readme       template.HTML
	}{trail(dir), append(folders, files...), readme})
	return doc, err
}
