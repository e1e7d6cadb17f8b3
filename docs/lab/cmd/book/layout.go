package main

import (
	"fmt"
	"html/template"
	"slices"

	"eventloop/docs/kit/play"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

// A link is ready to put on a page.
type link struct {
	Text, URL string
}

type menuItem struct {
	link
	Part     string // set on the first item of a part
	Current  bool
	Task     bool
	Sections []link
}

// A layout is a document and all that surrounds it.
type layout struct {
	*document
	Book           string
	Top            string
	Menu           []menuItem
	Companions     []link
	Previous, Next *link
}

func (s *site) writePage(doc *document) error {
	l := layout{document: doc, Book: s.title, Top: s.top(doc.File), Companions: s.companions(doc.File)}
	at := s.position(doc.File)
	for i, e := range s.contents {
		item := menuItem{link: s.linkTo(doc.File, e), Current: i == at, Task: e.Under != ""}
		if item.Task && e.Under != doc.File && (at < 0 || e.Under != s.contents[at].Under) {
			continue
		}
		if i > 0 && e.Part != s.contents[i-1].Part {
			item.Part = e.Part
		}
		for _, section := range doc.sections {
			if item.Current && !item.Task && section.level == 2 {
				item.Sections = append(item.Sections, link{section.Heading, "#" + section.anchor})
			}
		}
		l.Menu = append(l.Menu, item)
	}
	l.Previous, l.Next = s.neighbour(doc.File, -1), s.neighbour(doc.File, +1)
	page, err := fragment("page", l)
	if err != nil {
		return err
	}
	return s.write(s.address(doc.File), []byte(page))
}

func (s *site) linkTo(from string, e entry) link { return link{e.Title, s.link(from, e.File, "")} }

// neighbour links to the page or deck that is one before or after, if there is one.
func (s *site) neighbour(file string, direction int) *link {
	order := s.contents
	if course.IsDeck(file) {
		order = s.decks
	}
	at := slices.IndexFunc(order, func(e entry) bool { return e.File == file })
	if at < 0 || at+direction < 0 || at+direction == len(order) {
		return nil
	}
	return new(s.linkTo(file, order[at+direction]))
}

// companions are the things that go with a step's chapter.
func (s *site) companions(chapter string) []link {
	var links []link
	for _, step := range course.Steps {
		if step.Chapter != chapter || !s.exists(step.Dir) {
			continue
		}
		links = append(links, link{"Source", s.link(chapter, step.Dir, "")})
		if step.Number > 1 {
			links = append(links, link{"What changed", s.link(chapter, changesPage, step.Dir)})
		}
	}
	for i, lesson := range play.Lessons {
		if chapter == "docs/"+lesson.Chapter+".md" {
			links = append(links, link{"Playground", fmt.Sprintf("%s%s#step=%02d", s.top(chapter), manuscript.PlayAddress, i+1)})
		}
	}
	return links
}

func (s *site) writePrintPage() error {
	type chapter struct {
		ID   string
		Task bool
		Body template.HTML
	}
	var chapters []chapter
	for i, e := range s.contents {
		if e.printed() {
			chapters = append(chapters, chapter{printedID(i), e.Under != "", s.place(s.prose[e.File], printPage)})
		}
	}
	body, err := fragment("print", chapters)
	if err != nil {
		return err
	}
	return s.writePage(&document{File: printPage, Title: "The whole book", Kind: "whole", Body: body})
}
