package main

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

const slideNumbers = `(\d+(?:[–-]\d+)?(?:(?:, | and |, and )\d+(?:[–-]\d+)?\b)*)`

var (
	slidesInRow   = regexp.MustCompile(`: ` + slideNumbers + `$`)
	slidesInProse = regexp.MustCompile(`(?i)\bslides? ` + slideNumbers + `( of (?:deck \d\d|the opening|the closing))?`)
	deckInProse   = regexp.MustCompile(`(?i)\bdeck (\d\d)|\b(opening|closing)\b`)
	slideRange    = regexp.MustCompile(`(\d+)(?:[–-](\d+))?`)
	quotation     = regexp.MustCompile(`“([^”]*)”`)
)

// checkWorkshop checks the slides that an instructor's page cites, and the names of checks.
func (c *checker) checkWorkshop(page *manuscript.Page, r *report) {
	if path.Dir(page.Path) != path.Dir(course.DecksDir) {
		return
	}
	linked := "" // the deck that this section is about
	for _, node := range manuscript.Nodes[ast.Node](page.Tree) {
		switch n := node.(type) {
		case *ast.Heading:
			linked = ""
		case *tables.TableRow:
			c.checkPlanRow(page, n, r)
		case *tables.TableCell:
			c.checkCitations(page, n, "", r)
			c.checkQuotedChecks(page, n, r)
		case *ast.Paragraph, *ast.TextBlock:
			if deck := deckLinkedFrom(page, n); deck != "" {
				linked = deck
			}
			c.checkCitations(page, n, linked, r)
		}
	}
}

func deckLinkedFrom(page *manuscript.Page, node ast.Node) string {
	for _, link := range manuscript.Nodes[*ast.Link](node) {
		if file, _, _ := manuscript.Resolve(page.Path, string(link.Destination)); course.IsDeck(file) {
			return file
		}
	}
	return ""
}

// checkCitations checks each "slide 8" against the deck named after it, or last before it.
func (c *checker) checkCitations(page *manuscript.Page, node ast.Node, deck string, r *report) {
	text := page.Text(node)
	for _, at := range slidesInProse.FindAllStringSubmatchIndex(text, -1) {
		if named := deckInProse.FindAllStringSubmatch(text[:at[1]], -1); len(named) > 0 {
			last := named[len(named)-1]
			decks, word := manuscript.Decks(c.repo), strings.ToLower(last[1]+last[2])
			i := slices.IndexFunc(decks, func(file string) bool { return strings.Contains(path.Base(file), word) })
			if i < 0 {
				r.fail(page.Line(node), "there is no deck %s", word)
				continue
			}
			deck = decks[i]
		}
		if deck != "" {
			c.cited(deck, text[at[2]:at[3]], page.Line(node), r)
		}
	}
}

// cited returns the Markdown of the slides with these numbers, or reports that some are missing.
func (c *checker) cited(deck, numbers string, line int, r *report) (chosen []string) {
	page, err := manuscript.Read(c.repo, deck)
	if err != nil {
		return nil // a dead link, which is reported as one
	}
	slides := page.Slides()
	for _, m := range slideRange.FindAllStringSubmatch(numbers, -1) {
		first, _ := strconv.Atoi(m[1]) // one too large to read is too large below
		last := first
		if m[2] != "" {
			last, _ = strconv.Atoi(m[2])
		}
		if first < 1 || last < first || last > len(slides) {
			r.fail(line, "%s has slides 1 to %d, so no %s", path.Base(deck), len(slides), m[0])
			return nil
		}
		chosen = append(chosen, slides[first-1:last]...)
	}
	return chosen
}

// cells returns a row's text by its columns' headings, in lower case.
func cells(page *manuscript.Page, row ast.Node) map[string]string {
	texts := map[string]string{}
	heading := row.Parent().FirstChild().FirstChild()
	for cell := row.FirstChild(); cell != nil && heading != nil; cell, heading = cell.NextSibling(), heading.NextSibling() {
		texts[strings.ToLower(page.Text(heading))] = page.Text(cell)
	}
	return texts
}

// checkPlanRow sees that a row's slides hold what the row does with them. That
// catches a slide added to a deck, after which the numbers all still exist.
func (c *checker) checkPlanRow(page *manuscript.Page, row *tables.TableRow, r *report) {
	texts, line := cells(page, row), page.Line(row.FirstChild())
	deck, numbers := deckLinkedFrom(page, row), slidesInRow.FindStringSubmatch(texts["slides"])
	if deck == "" || numbers == nil {
		return
	}
	slides := c.cited(deck, numbers[1], line, r)
	if len(slides) == 0 {
		return
	}
	for _, demo := range []struct{ word, shown string }{{"wall", "make demo"}, {"replay", "traces/"}} {
		if strings.Contains(strings.ToLower(texts["demo"]), demo.word) && !strings.Contains(strings.Join(slides, ""), demo.shown) {
			r.fail(line, "none of slides %s of %s has the %s", numbers[1], path.Base(deck), demo.word)
		}
	}
	task := texts["exercise"]
	if texts["stage"]+texts["stages"] != "" {
		task = "make stage"
	}
	if !strings.Contains(slides[len(slides)-1], task) {
		r.fail(line, "this row should end on the slide of %s that says %q", path.Base(deck), task)
	}
}

// checkQuotedChecks takes what is quoted in a plan's tables, or in any table of
// checks, for the names of checks.
func (c *checker) checkQuotedChecks(page *manuscript.Page, cell *tables.TableCell, r *report) {
	headings := strings.ToLower(page.Text(cell.Parent().Parent().FirstChild()))
	if path.Base(page.Path) != "plans.md" && !strings.Contains(headings, "check") {
		return
	}
	for _, name := range captures(quotation, page.Text(cell)) {
		if !c.names.checks[strings.ReplaceAll(name, "’", "'")] {
			r.fail(page.Line(cell), "no check is called %q", name)
		}
	}
}
