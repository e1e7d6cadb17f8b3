package main

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

var (
	htmlAnchor = regexp.MustCompile(`\s(?:id|name)=["']([^"']+)["']`)
	lineAnchor = regexp.MustCompile(`^(?:L\d+-)?L(\d+)$`)
	generated  = regexp.MustCompile(`^(docs/_site|docs/_dist|docs/_out|\.bin)(/|$)`)
)

func (c *checker) checkLinks(page *manuscript.Page, r *report) {
	for _, link := range page.Links() {
		file, anchor, local := manuscript.Resolve(page.Path, link.Destination)
		if !local {
			continue
		}
		r.links++
		if err := c.follow(file, anchor); err != nil {
			r.fail(link.Line, "dead link %s: %v", link.Destination, err)
		}
	}
}

func (c *checker) follow(file, anchor string) error {
	if generated.MatchString(file) {
		return fmt.Errorf("%s is built, so a Git host does not have it", file)
	}
	info, err := fs.Stat(c.repo, file)
	if err != nil {
		return fmt.Errorf("there is no %s", file)
	}
	if info.IsDir() {
		file = path.Join(file, "README.md")
	}
	switch {
	case anchor == "":
		return nil
	case path.Ext(file) == ".md":
		return c.findHeading(file, anchor)
	}
	source, err := course.AsText(fs.ReadFile(c.repo, file))
	if err != nil {
		return err
	}
	if m := lineAnchor.FindStringSubmatch(anchor); m != nil {
		if n, err := strconv.Atoi(m[1]); err == nil && n <= strings.Count(source, "\n") {
			return nil
		}
	}
	return fmt.Errorf("%s has no line #%s", file, anchor)
}

func (c *checker) findHeading(file, anchor string) error {
	page, err := manuscript.Read(c.repo, file)
	if err != nil {
		return err
	}
	var anchors []string
	for _, node := range manuscript.Nodes[ast.Node](page.Tree) {
		if heading, ok := node.(*ast.Heading); ok {
			anchors = append(anchors, manuscript.Anchor(heading))
		}
		for _, m := range htmlAnchor.FindAllStringSubmatch(page.HTML(node), -1) {
			anchors = append(anchors, m[1])
		}
	}
	if !slices.Contains(anchors, anchor) {
		return fmt.Errorf("%s has only #%s", file, strings.Join(anchors, ", #"))
	}
	return nil
}
