package main

import (
	"fmt"
	"html"
	"regexp"
	"strconv"

	"eventloop/docs/lab/internal/manuscript"
)

// smallestLabel is the size, in pixels on the screen, below which no picture's text may shrink.
const smallestLabel = 11

var (
	lonePicture = regexp.MustCompile(`<p>(<img src="([^"]*)"[^>]*>)</p>`)
	svgWidth    = regexp.MustCompile(`<svg[^>]* width="(\d+)"`)
	fontSize    = regexp.MustCompile(`font(?:-size)?(?::|=")(\d+)`)
)

// framePictures makes a figure of each picture that has a paragraph to itself.
func (s *site) framePictures(page, body string) string {
	return lonePicture.ReplaceAllStringFunc(body, func(paragraph string) string {
		m := lonePicture.FindStringSubmatch(paragraph)
		file, _, _ := manuscript.Resolve(page, html.UnescapeString(m[2]))
		svg, _ := s.read(file) // docs-check reports a missing picture
		return fmt.Sprintf(`<figure class="picture" style="--legible: %dpx">%s</figure>`, legibleWidth(svg), m[1])
	})
}

// legibleWidth is the least width at which an SVG can be read, or 0 if it has no text.
func legibleWidth(svg string) int {
	m := svgWidth.FindStringSubmatch(svg)
	if m == nil {
		return 0
	}
	width, _ := strconv.Atoi(m[1]) // the patterns allow only digits
	least := 0
	for _, font := range fontSize.FindAllStringSubmatch(svg, -1) {
		size, _ := strconv.Atoi(font[1])
		least = max(least, width*smallestLabel/max(size, smallestLabel))
	}
	return least
}
