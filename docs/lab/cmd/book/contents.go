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
	Under string // for a task, the page that lists it
}

// isTask reports whether a page is an exercise's or a stage's. There are many,
// so the menu shows them only to a reader who is among them.
func isTask(file string) bool {
	isExercise, _ := path.Match("step*/exercises/*/README.md", file) // the pattern is well formed
	return isExercise || strings.HasPrefix(file, "docs/stages/") && file != stagesPage
}

// isAnswer reports whether a reader should meet a page only by asking for it.
func isAnswer(file string) bool { return strings.HasPrefix(file, "docs/answers/") }

func (e entry) printed() bool { return e.File != changesPage }

func (s *site) position(file string) int {
	return slices.IndexFunc(s.contents, func(e entry) bool { return e.File == file })
}

// readContents takes the order of the pages from the front page's links. Pages
// that it leaves out come last.
func (s *site) readContents() error {
	if err := s.addEntry(entry{File: frontPage}); err != nil {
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
		if err := s.addEntry(entry{File: file, Part: lastPart}); err != nil {
			return err
		}
	}
	for _, deck := range manuscript.Decks(s.repo) {
		page, err := manuscript.Read(s.repo, deck)
		if err != nil {
			return err
		}
		s.decks = append(s.decks, entry{File: deck, Title: page.Title()})
	}
	s.contents = append(s.contents, entry{File: changesPage, Title: "What each step changed", Part: lastPart})
	return nil
}

// addEntry adds a page of the book, and the pages that belong under it: for a
// README, those of its folder that it links to.
func (s *site) addEntry(e entry) error {
	if manuscript.IsFolder(s.repo, e.File) {
		e.File = path.Join(e.File, "README.md")
	}
	inBook := manuscript.InDocs(e.File) && !course.IsDeck(e.File) && !isAnswer(e.File) || e.Under != ""
	if !inBook || path.Ext(e.File) != ".md" || !s.exists(e.File) || s.position(e.File) >= 0 {
		return nil
	}
	page, err := manuscript.Read(s.repo, e.File)
	if err != nil {
		return err
	}
	e.Title = page.Title()
	s.contents = append(s.contents, e)
	for _, linked := range linksInOrder(page) {
		if e.File != frontPage {
			linked.Part = e.Part
		}
		belongs := path.Base(e.File) == "README.md" && strings.HasPrefix(linked.File, path.Dir(e.File)+"/")
		if isTask(linked.File) {
			belongs = e.File == exercisesPage && !manuscript.InDocs(linked.File) || e.File == stagesPage && belongs
			linked.Under = e.File
		}
		if !belongs {
			continue
		}
		if err := s.addEntry(linked); err != nil {
			return err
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
