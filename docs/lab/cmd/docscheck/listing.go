package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

// A stale listing is a block, and what it should hold.
type stale struct {
	manuscript.Block
	want string
}

func (c *checker) staleListings(page *manuscript.Page, r *report) []stale {
	var found []stale
	for _, b := range page.Blocks() {
		render := map[string]func(manuscript.Directive) (string, error){"listing": c.listing, "diff": c.diff}[b.Kind]
		if render == nil || b.Buried {
			continue
		}
		r.listings++
		want, err := render(b.Directive)
		switch {
		case err != nil:
			r.drift(b.Line, "%v", err)
		case b.Fence != nil && b.Language != language(b.Directive):
			// Never overwrite a block that was meant as something else.
			r.fail(b.Line, "the block under this %s must open with ```%s", b.Kind, language(b.Directive))
		case b.Code != want:
			found = append(found, stale{b, want})
		}
	}
	return found
}

func (c *checker) checkListings(page *manuscript.Page, r *report) {
	for _, s := range c.staleListings(page, r) {
		if s.Code == "" {
			r.fail(s.Line, "this listing is empty; make docs-sync fills it in")
			continue
		}
		r.drift(s.Line, "this listing differs from the source (%s)\n%s",
			strings.Join(s.Words, " "), udiff.Unified("the page", "the source", s.Code, s.want))
	}
}

// margin is what puts a line inside a list or a quotation.
var margin = regexp.MustCompile(`^[ >]*`)

func (c *checker) syncListings(page *manuscript.Page, r *report) error {
	lines := strings.Split(string(page.Source), "\n")
	for _, s := range slices.Backward(c.staleListings(page, r)) {
		code := strings.Split(strings.TrimSuffix(s.want, "\n"), "\n")
		if s.Fence == nil {
			code = slices.Concat([]string{"```" + language(s.Directive)}, code, []string{"```"})
		}
		prefix := margin.FindString(lines[s.Line-1])
		for i, line := range code {
			code[i] = strings.TrimRight(prefix+line, " ")
		}
		end := s.Line + strings.Count(s.Code, "\n")
		if s.Fence != nil && (end >= len(lines) || !strings.ContainsAny(lines[end], "`~")) {
			r.fail(s.Line, "this block has no closing fence")
			continue
		}
		lines = slices.Replace(lines, s.Line, end, code...)
		r.rewritten++
	}
	if r.rewritten == 0 {
		return nil
	}
	return os.WriteFile(filepath.Join(c.root, page.Path), []byte(strings.Join(lines, "\n")), 0o666)
}

func language(d manuscript.Directive) string {
	if d.Kind == "diff" {
		return "diff"
	}
	return cmp.Or(strings.TrimPrefix(path.Ext(d.Words[0]), "."), strings.ToLower(path.Base(d.Words[0])))
}

// listing returns the code that a directive names, under its file's name.
func (c *checker) listing(d manuscript.Directive) (string, error) {
	if len(d.Words) == 0 {
		return "", errors.New("a listing names a file: <!-- listing: FILE NAME -->")
	}
	if err := d.Allow("from", "to", "until", "block"); err != nil {
		return "", err
	}
	file := d.Words[0]
	code, err := c.excerpt(file, d.Words[1:])
	if err != nil {
		return "", err
	}
	if code, err = narrow(code, d); err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(d.Words, " "), err)
	}
	comment := "#"
	if slices.Contains([]string{".go", ".mod", ".js", ".json", ".c", ".h"}, path.Ext(file)) {
		comment = "//"
	}
	return fmt.Sprintf("%s %s\n%s", comment, file, code), nil
}

var hunkHeader = regexp.MustCompile(`(?m)^@@ .*$`)
var trailingSpace = regexp.MustCompile(`(?m) +$`)

// diff compares a step's file with the step before's, or any two files.
func (c *checker) diff(d manuscript.Directive) (string, error) {
	if len(d.Words) == 0 || len(d.Options) > 0 {
		return "", errors.New("write <!-- diff: STEP [FILE [NAME...]] --> or <!-- diff: OLD NEW [NAME...] -->")
	}
	words := d.Words
	if len(words) == 1 {
		words = []string{words[0], "server.go"}
	}
	oldFile, newFile, names := words[0], words[1], words[2:]
	if !strings.Contains(oldFile, "/") {
		step, err := course.ParseStep(oldFile)
		if err != nil {
			return "", err
		}
		if step.Number == 1 {
			return "", errors.New("step 01 has no step before it")
		}
		oldFile, newFile = path.Join(course.Steps[step.Number-2].Dir, newFile), path.Join(step.Dir, newFile)
	}
	before, err := c.excerpt(oldFile, names)
	if err != nil {
		return "", err
	}
	after, err := c.excerpt(newFile, names)
	if err != nil {
		return "", err
	}
	if before == after {
		return "", fmt.Errorf("%s and %s do not differ there", oldFile, newFile)
	}
	// Line numbers would be wrong for an excerpt, and editors trim trailing spaces.
	diff := hunkHeader.ReplaceAllString(udiff.Unified(oldFile, newFile, before, after), "@@")
	return trailingSpace.ReplaceAllString(diff, ""), nil
}
