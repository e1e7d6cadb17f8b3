package main

import (
	"io/fs"

	"eventloop/docs/lab/internal/course"
)

// A link is ready to put on a page.
type link struct {
	Text, URL string
}

type menuItem struct {
	link
	Part     string // set on the first item of a part
	Current  bool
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
	for i, e := range s.contents {
		item := menuItem{link: link{e.Title, s.link(doc.File, e.File, "")}, Current: e.File == doc.File}
		if i > 0 && e.Part != s.contents[i-1].Part {
			item.Part = e.Part
		}
		for _, section := range doc.sections {
			if item.Current && section.level == 2 {
				item.Sections = append(item.Sections, link{section.Heading, "#" + section.anchor})
			}
		}
		l.Menu = append(l.Menu, item)
	}
	if i := s.position(doc.File); i >= 0 {
		if i > 0 {
			l.Previous = &l.Menu[i-1].link
		}
		if i+1 < len(l.Menu) {
			l.Next = &l.Menu[i+1].link
		}
	}
	page, err := fragment("page", l)
	if err != nil {
		return err
	}
	return s.write(s.address(doc.File), []byte(page))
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
		for _, replay := range s.replays(step.ID()) {
			links = append(links, link{"Replay", s.link(chapter, replay, "")})
		}
	}
	return links
}

// replays returns the recorded traces whose names end in id.
func (s *site) replays(id string) []string {
	files, _ := fs.Glob(s.repo, "docs/traces/*"+id+".html") // the pattern is well formed
	return files
}

func (s *site) writePrintPage() error {
	type chapter struct {
		ID string
		*document
	}
	var chapters []chapter
	for i, e := range s.contents {
		if e.printed() {
			doc := s.prose[e.File]
			chapters = append(chapters, chapter{printedID(i), &document{Body: s.place(doc, printPage)}})
		}
	}
	body, err := fragment("print", chapters)
	if err != nil {
		return err
	}
	return s.writePage(&document{File: printPage, Title: "The whole book", Kind: "whole", Body: body})
}
