package main

import (
	"fmt"
	"html"
	"html/template"
	"net/url"
	"path"
	"regexp"
	"strings"

	"eventloop/docs/lab/internal/manuscript"
)

func (s *site) address(file string) string { return manuscript.Address(s.repo, file) }

// top is the way from a file's page up to the top of the site.
func (s *site) top(file string) string {
	return strings.Repeat("../", strings.Count(s.address(file), "/"))
}

// link returns the URL of a file as seen from the page of another, and sees to
// it that the file is published.
func (s *site) link(from, file, anchor string) string {
	if s.exists(file) {
		s.need(file)
	}
	return (&url.URL{Path: s.top(from) + s.address(file), Fragment: anchor}).String()
}

// Quotes in text and code are escaped, so these match only real attributes.
var (
	linkAttribute = regexp.MustCompile(`(\s(?:href|src))="([^"]*)"`)
	idAttribute   = regexp.MustCompile(`(\s(?:id|name))="`)
)

// place returns a document's body with its links made right for the page that
// it appears on: its own, or the printed book.
func (s *site) place(doc *document, page string) template.HTML {
	body := linkAttribute.ReplaceAllStringFunc(string(doc.Body), func(attribute string) string {
		m := linkAttribute.FindStringSubmatch(attribute)
		file, anchor, local := manuscript.Resolve(doc.File, html.UnescapeString(m[2]))
		if !local {
			return attribute
		}
		if address, plays := manuscript.PlayLink(doc.File, html.UnescapeString(m[2])); plays {
			return fmt.Sprintf(`%s="%s"`, m[1], html.EscapeString(s.top(page)+address))
		}
		if readme := path.Join(file, "README.md"); s.exists(readme) && (anchor != "" || manuscript.InDocs(readme) && s.position(readme) >= 0) {
			file = readme
		}
		target := s.link(page, file, anchor)
		if i := s.position(file); page == printPage && i >= 0 && s.contents[i].printed() {
			target = "#" + printedID(i) + anchor
		}
		return fmt.Sprintf(`%s="%s"`, m[1], html.EscapeString(target))
	})
	if page == printPage {
		body = idAttribute.ReplaceAllString(body, `$1="`+printedID(s.position(doc.File)))
		body = strings.ReplaceAll(body, "<details", "<details open")
	}
	return template.HTML(body)
}

// printedID keeps the anchors of different chapters apart on the one page.
func printedID(position int) string { return fmt.Sprintf("p%d-", position) }
