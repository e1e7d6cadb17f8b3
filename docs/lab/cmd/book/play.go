package main

import (
	"context"
	"html/template"
	"path"
	"path/filepath"

	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/playground"
)

// playPage stands for the playground when links are placed, as it has the same address.
const playPage = "docs/play/README.md"

// writePlayground lends the playground the book's highlighter and its Markdown.
func (s *site) writePlayground(ctx context.Context, root string, o playground.Options) error {
	o.Root, o.Dir = root, filepath.Join(s.out, path.Dir(manuscript.PlayAddress))
	o.Highlight = func(source string) (html []template.HTML, _ error) {
		lines, err := highlight("go", source)
		for _, l := range lines {
			html = append(html, l.HTML)
		}
		return html, err
	}
	o.Render = func(file string) (template.HTML, error) {
		doc, err := s.markdown(file)
		if err != nil {
			return "", err
		}
		return s.place(doc, playPage), nil
	}
	return playground.Write(ctx, o)
}
