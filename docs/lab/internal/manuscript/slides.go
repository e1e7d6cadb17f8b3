package manuscript

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

var frontMatter = regexp.MustCompile(`(?s)^---\n.*?\n---\n`)

// Slides returns the Markdown of each slide of a deck. As in Marp, a rule starts a new one.
func (p *Page) Slides() []string {
	lines := strings.SplitAfter(string(p.Source), "\n")
	start := strings.Count(string(frontMatter.Find(p.Source)), "\n")
	var slides []string
	for node := p.Tree.FirstChild(); node != nil; node = node.NextSibling() {
		if line := p.Line(node); node.Kind() == ast.KindThematicBreak && line > start {
			slides, start = append(slides, strings.Join(lines[start:line-1], "")), line
		}
	}
	return append(slides, strings.Join(lines[start:], ""))
}
