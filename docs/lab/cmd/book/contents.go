package main

import (
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

// An entry is one line of the table of contents.
type entry struct {
	File  string
	Title string
	Part  string // the front page's heading above the link to it
}

func (e entry) printed() bool { return e.File != changesPage }

func (s *site) position(file string) int {
	return slices.IndexFunc(s.contents, func(e entry) bool { return e.File == file })
}

// readContents takes the order of the pages from the front page's links. Pages
// that it leaves out come last.
func (s *site) readContents() error {
	if err := s.addEntry(frontPage, ""); err != nil {
		return err
	}
	s.title = s.contents[0].Title
	s.contents[0].Title = "About this book"

	files, err := manuscript.Files(s.repo)
	if err != nil {
		return err
	}
	const lastPart = "Appendices"
	for _, file := range files {
		if err := s.addEntry(file, lastPart); err != nil {
			return err
		}
	}
	s.contents = append(s.contents, entry{changesPage, "What each step changed", lastPart})
	return nil
}

// addEntry adds a page of the book and, if it is a README, the pages of its
// folder that it links to.
func (s *site) addEntry(file, part string) error {
	if manuscript.IsFolder(s.repo, file) {
		file = path.Join(file, "README.md")
	}
	inBook := manuscript.InDocs(file) && path.Ext(file) == ".md" && !course.IsDeck(file)
	if !inBook || !s.exists(file) || s.position(file) >= 0 {
		return nil
	}
	page, err := manuscript.Read(s.repo, file)
	if err != nil {
		return err
	}
	s.contents = append(s.contents, entry{file, page.Title(), part})
	if path.Base(file) != "README.md" {
		return nil
	}
	for _, linked := range linksInOrder(page) {
		if file != frontPage {
			linked.Part = part
		}
		if strings.HasPrefix(linked.File, path.Dir(file)+"/") {
			if err := s.addEntry(linked.File, linked.Part); err != nil {
				return err
			}
		}
	}
	return nil
}

// linksInOrder puts the links in lists and tables first, because a paragraph
// may mention chapter 7 before chapter 1.
func linksInOrder(page *manuscript.Page) []entry {
	var listed, mentioned []entry
	part := ""
	for block := page.Tree.FirstChild(); block != nil; block = block.NextSibling() {
		if heading, ok := block.(*ast.Heading); ok && heading.Level > 1 {
			part = page.Text(heading)
		}
		for _, link := range manuscript.Nodes[*ast.Link](block) {
			file, _, _ := manuscript.Resolve(page.Path, string(link.Destination))
			if block.Kind() == ast.KindParagraph {
				mentioned = append(mentioned, entry{File: file, Part: part})
			} else {
				listed = append(listed, entry{File: file, Part: part})
			}
		}
	}
	return append(listed, mentioned...)
}
