package main

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

// inEveryStep are the files that are shown as diffs.
var inEveryStep = []string{"server.go", "main.go"}

// changes shows the same diffs and new files as `make diff`.
func (s *site) changes() (*document, error) {
	type change struct {
		course.Step
		Diffs []listing
		Added []link
	}
	doc := &document{File: changesPage, Title: s.contents[s.position(changesPage)].Title, Kind: "source"}
	var changes []change
	for i, step := range course.Steps[1:] {
		if !s.exists(step.Dir) {
			continue
		}
		c := change{Step: step}
		for _, name := range inEveryStep {
			diff, err := s.diff(path.Join(course.Steps[i].Dir, name), path.Join(step.Dir, name))
			if err != nil {
				return nil, err
			}
			c.Diffs = append(c.Diffs, diff)
		}
		added, err := addedFiles(s.repo, step)
		if err != nil {
			return nil, err
		}
		for _, file := range added {
			c.Added = append(c.Added, link{strings.TrimPrefix(file, step.Dir+"/"), "/" + file})
		}
		changes = append(changes, c)
		doc.sections = append(doc.sections, section{Heading: "Step " + step.ID() + ": " + step.Title, anchor: step.Dir, level: 2})
	}
	var err error
	doc.Body, err = fragment("changes", changes)
	return doc, err
}

// addedFiles lists the lesson's files that the diffs do not show. A step with no
// package of its own has all of its lesson in the diffs.
func addedFiles(repo fs.FS, step course.Step) ([]string, error) {
	files, err := manuscript.Files(repo)
	files = slices.DeleteFunc(files, func(file string) bool {
		name, inStep := strings.CutPrefix(file, step.Dir+"/")
		return !inStep || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") ||
			strings.HasPrefix(name, "exercises/") || slices.Contains(inEveryStep, name)
	})
	if !slices.ContainsFunc(files, func(file string) bool { return path.Dir(file) != step.Dir }) {
		return nil, err
	}
	slices.Sort(files)
	return files, err
}

func (s *site) diff(oldFile, newFile string) (listing, error) {
	before, err := s.read(oldFile)
	if err != nil {
		return listing{}, err
	}
	after, err := s.read(newFile)
	if err != nil {
		return listing{}, err
	}
	return diffListing(udiff.Unified(oldFile, newFile, before, after))
}
