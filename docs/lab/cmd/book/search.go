package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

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

func sectionsOf(page *manuscript.Page) []section {
	sections := []section{{Heading: page.Title()}}
	for _, node := range manuscript.Nodes[ast.Node](page.Tree) {
		current := &sections[len(sections)-1]
		switch n := node.(type) {
		case *ast.Heading:
			if n.Level > 1 {
				sections = append(sections, section{Heading: page.Text(n), anchor: manuscript.Anchor(n), level: n.Level})
			}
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
		if s.position(file) < 0 && path.Base(file) != "README.md" {
			continue // a search should not give away an exercise's hints
		}
		for _, section := range s.prose[file].sections {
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
