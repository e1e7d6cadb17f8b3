package main

import (
	"bytes"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

// finishes are what a Git host adds to plain Markdown, and hooks for the style sheet.
var finishes = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`<(h[2-4]) id="([^"]+)">`), `$0<a class="mark" href="#$2" aria-label="Link to this section"></a>`},
	{regexp.MustCompile(`(?s)<table>.*?</table>`), `<div class="table">$0</div>`},
}

func (s *site) markdown(file string) (*document, error) {
	page, err := manuscript.Read(s.repo, file)
	if err != nil {
		return nil, err
	}
	sections := sectionsOf(page)
	code := codeRenderer{s, map[ast.Node]manuscript.Block{}}
	for _, b := range page.Blocks() {
		code.blocks[b.Fence] = b
	}
	// Raw HTML is the authors' own: <details>, mostly.
	markdown := goldmark.New(manuscript.Dialect, goldmark.WithRendererOptions(
		html.WithUnsafe(), renderer.WithNodeRenderers(util.Prioritized(code, 1))))
	var rendered bytes.Buffer
	if err := markdown.Renderer().Render(&rendered, page.Source, page.Tree); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	body := manuscript.DirectivePattern.ReplaceAllString(rendered.String(), "")
	for _, finish := range finishes {
		body = finish.pattern.ReplaceAllString(body, finish.replacement)
	}
	body = s.framePictures(file, body)

	doc := &document{File: file, Title: page.Title(), Kind: "prose", Body: template.HTML(body), sections: sections}
	if course.IsDeck(file) {
		notice, err := fragment("unbuilt", file)
		doc.Kind, doc.Body = "deck", notice+doc.Body
		return doc, err
	}
	return doc, nil
}

// codeRenderer highlights fenced code, under a caption that says what it is.
type codeRenderer struct {
	*site
	blocks map[ast.Node]manuscript.Block
}

func (c codeRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindFencedCodeBlock, c.render)
}

func (c codeRenderer) render(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	l, err := c.listingOf(c.blocks[node])
	if err != nil {
		return ast.WalkStop, err
	}
	return ast.WalkContinue, templates.ExecuteTemplate(w, "listing", l)
}

func (s *site) listingOf(b manuscript.Block) (l listing, err error) {
	code := b.Code
	switch {
	case b.Kind == "listing" && len(b.Words) > 0:
		// The first line names the file, for readers on a Git host.
		_, code, _ = strings.Cut(code, "\n")
		l.Label = b.Words[0]
		if source, err := s.read(l.Label); err == nil {
			l = listing{Files: []link{{l.Label, fmt.Sprintf("/%s#L%d", l.Label, findLine(source, code))}}}
		}
	case b.Kind == "sketch":
		l.Label = "A sketch: not in the repository"
	case b.Language == "console":
		l.Kind, l.Lines = "console", consoleLines(code)
		if name := b.Option("terminal"); name != "" {
			l.Label = "Terminal: " + name
		}
		return l, nil
	case b.Language == "sh":
		l.Kind = "shell"
	case b.Language == "diff":
		l, err = diffListing(code)
		l.Files = slices.DeleteFunc(l.Files, func(file link) bool { return !s.exists(file.Text) })
		return l, err
	}
	l.Lines, err = highlight(b.Language, code)
	return l, err
}

// findLine returns the line of source at which an excerpt most likely starts.
func findLine(source, excerpt string) int {
	lines, wanted := strings.Split(source, "\n"), strings.Split(excerpt, "\n")
	best, longest := 0, 0
	for start := range lines {
		n := 0
		for n < len(wanted) && start+n < len(lines) && strings.TrimSpace(lines[start+n]) == strings.TrimSpace(wanted[n]) {
			n++
		}
		if n > longest {
			best, longest = start, n
		}
	}
	return best + 1
}
