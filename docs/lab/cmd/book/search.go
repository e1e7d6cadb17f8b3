package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"eventloop/docs/lab/internal/manuscript"
)

// A section runs from one heading to the next. It is what a search finds.
type section struct {
	Page    string `json:"page"`
	Heading string `json:"heading"`
	URL     string `json:"url"`
	Text    string `json:"text"`
	anchor  string
	level   int
}

var markup = regexp.MustCompile(`(?s)<!--.*?-->|<[^>]*>`)

// sectionsOf also gives the glossary's rows their anchors.
func sectionsOf(page *manuscript.Page) []section {
	sections := []section{{Heading: page.Title()}}
	for _, node := range manuscript.Nodes[ast.Node](page.Tree) {
		current := &sections[len(sections)-1]
		switch n := node.(type) {
		case *ast.Heading:
			if n.Level > 1 {
				sections = append(sections, section{Heading: page.Text(n), anchor: manuscript.Anchor(n), level: n.Level})
			}
		case *tables.TableRow:
			if page.Path == glossaryPage { // a term is worth a result of its own
				term := page.Text(n.FirstChild())
				anchor := "term-" + manuscript.Slug(term)
				n.SetAttributeString("id", []byte(anchor))
				sections = append(sections, section{Heading: term, anchor: anchor})
			}
		case *ast.HTMLBlock: // a fold's summary
			current.Text += " " + html.UnescapeString(markup.ReplaceAllString(page.HTML(n), ""))
		case *ast.FencedCodeBlock:
			current.Text += " " + string(n.Lines().Value(page.Source))
		default:
			if child := n.FirstChild(); n.Type() == ast.TypeBlock && child != nil && child.Type() == ast.TypeInline {
				current.Text += " " + page.Text(n)
			}
		}
	}
	return sections
}

// writeSearchIndex writes a script, because a page opened from a file may
// load one but may not fetch JSON.
func (s *site) writeSearchIndex() error {
	// In reading order, with the pages outside the book last.
	files := slices.SortedFunc(maps.Keys(s.prose), func(a, b string) int {
		return cmp.Or(cmp.Compare(uint(s.position(a)), uint(s.position(b))), cmp.Compare(a, b))
	})
	var index []section
	for _, file := range files {
		if isAnswer(file) {
			continue
		}
		for _, section := range s.prose[file].sections {
			if file == guidePage { // it holds answers too, so only its headings are found
				section.Text = ""
			}
			section.Page = s.prose[file].Title
			section.URL = s.link(frontPage, file, section.anchor)
			section.Text = strings.Join(strings.Fields(section.Text), " ")
			index = append(index, section)
		}
	}
	encoded, err := json.Marshal(index)
	if err != nil {
		return err
	}
	return s.write("search-index.js", fmt.Appendf(nil, "const searchIndex = %s;\n", encoded))
}
