// Package manuscript reads the course's Markdown the way a Git host does. The
// checker, the book and the slides all see a page through it.
package manuscript

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"eventloop/docs/lab/internal/course"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A Page is one parsed Markdown file.
type Page struct {
	Path   string // from the top of the repository
	Source []byte
	Tree   ast.Node // each heading carries its anchor as the attribute "id"
}

// Dialect is GitHub's Markdown, with a book's curly quotes.
var Dialect = goldmark.WithExtensions(extension.GFM, extension.NewTypographer(
	extension.WithTypographicSubstitutions(map[extension.TypographicPunctuation][]byte{
		extension.LeftSingleQuote: []byte("‘"), extension.RightSingleQuote: []byte("’"),
		extension.LeftDoubleQuote: []byte("“"), extension.RightDoubleQuote: []byte("”"),
		extension.Apostrophe: []byte("’"),
		// The rest would change anchors, or the look of a flag.
		extension.EnDash: nil, extension.EmDash: nil, extension.Ellipsis: nil,
		extension.LeftAngleQuote: nil, extension.RightAngleQuote: nil,
	})))

// Ignored reports whether a file or folder is not for reading: hidden, built,
// other people's code, a test fixture, or a learner's loop or saved work.
func Ignored(repo fs.FS, file string) bool {
	name := path.Base(file)
	// A learner's loop may be anywhere, so make new leaves a mark in it.
	_, unmarked := fs.Stat(repo, path.Join(file, ".myloop"))
	// Whatever else is at the top, such as a folder of hand-ins, is not ours either.
	foreign := name == file && name != "docs" && !strings.HasPrefix(name, "step0") && IsFolder(repo, file)
	return unmarked == nil || foreign || name[0] == '.' || name[0] == '_' || path.Ext(name) == ".saved" ||
		slices.Contains([]string{"vendor", "node_modules", "testdata"}, name)
}

// Files lists the repository's files, less those that are [Ignored].
func Files(repo fs.FS) ([]string, error) {
	var files []string
	err := fs.WalkDir(repo, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == "." {
			return err
		}
		ignored := Ignored(repo, file)
		if entry.IsDir() && ignored {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && !ignored {
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// Read parses one page.
func Read(repo fs.FS, file string) (*Page, error) {
	source, err := course.AsText(fs.ReadFile(repo, file))
	if err != nil {
		return nil, err
	}
	p := &Page{Path: file, Source: []byte(source)}
	p.Tree = goldmark.New(Dialect).Parser().Parse(text.NewReader(p.Source))

	taken := map[string]bool{}
	for _, heading := range Nodes[*ast.Heading](p.Tree) {
		slug := Slug(p.Text(heading))
		id := slug
		for n := 1; taken[id]; n++ {
			id = fmt.Sprintf("%s-%d", slug, n)
		}
		taken[id] = true
		heading.SetAttributeString("id", []byte(id))
	}
	return p, nil
}

// Slug follows GitHub: lower case, punctuation dropped, a hyphen per space.
func Slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// Anchor returns the fragment that leads to a heading.
func Anchor(heading *ast.Heading) string {
	id, _ := heading.AttributeString("id")
	return string(id.([]byte))
}

// Nodes returns every node of one type under root, in reading order.
func Nodes[N ast.Node](root ast.Node) []N {
	var found []N
	if n, ok := root.(N); ok {
		found = append(found, n)
	}
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		found = append(found, Nodes[N](child)...)
	}
	return found
}

// Text returns the words under a node, without their markup.
func (p *Page) Text(node ast.Node) string {
	var words strings.Builder
	for _, n := range Nodes[ast.Node](node) {
		if quote, ok := n.(*ast.String); ok {
			words.Write(quote.Value)
		}
		t, ok := n.(*ast.Text)
		if !ok {
			continue
		}
		value := t.Segment.Value(p.Source)
		if !t.IsRaw() {
			value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
		}
		words.Write(value)
		if t.SoftLineBreak() || t.HardLineBreak() {
			words.WriteByte(' ')
		}
	}
	return strings.ReplaceAll(words.String(), "\n", " ")
}

// HTML returns the text of a raw HTML node, and "" for any other node.
func (p *Page) HTML(node ast.Node) string {
	switch n := node.(type) {
	case *ast.RawHTML:
		return string(n.Segments.Value(p.Source))
	case *ast.HTMLBlock:
		html := string(n.Lines().Value(p.Source))
		if n.HasClosure() {
			html += string(n.ClosureLine.Value(p.Source))
		}
		return html
	}
	return ""
}

// Line returns the number of the line on which a node starts, from 1.
func (p *Page) Line(node ast.Node) int {
	for node.Pos() < 0 && node.Parent() != nil {
		node = node.Parent()
	}
	return 1 + bytes.Count(p.Source[:max(node.Pos(), 0)], []byte("\n"))
}

// Title returns the page's first heading, or failing that its path.
func (p *Page) Title() string {
	if headings := Nodes[*ast.Heading](p.Tree); len(headings) > 0 {
		return p.Text(headings[0])
	}
	return p.Path
}

// A Link is a link or image, written in Markdown or in HTML.
type Link struct {
	Line        int
	Destination string
}

var htmlLink = regexp.MustCompile(`\s(?:href|src)=["']([^"']*)["']`)

// Links returns the page's links and images in reading order.
func (p *Page) Links() []Link {
	var links []Link
	for _, node := range Nodes[ast.Node](p.Tree) {
		switch n := node.(type) {
		case *ast.Link:
			links = append(links, Link{p.Line(n), string(n.Destination)})
		case *ast.Image:
			links = append(links, Link{p.Line(n), string(n.Destination)})
		}
		for _, m := range htmlLink.FindAllStringSubmatch(p.HTML(node), -1) {
			links = append(links, Link{p.Line(node), m[1]})
		}
	}
	return links
}

// Resolve returns the file and anchor that a link in the file from leads to.
// It reports false for a link that leaves the repository's host.
func Resolve(from, destination string) (file, anchor string, local bool) {
	u, err := url.Parse(destination)
	switch {
	case err != nil:
		return path.Join(path.Dir(from), destination), "", true
	case u.Scheme != "" || u.Host != "":
		return "", "", false
	case u.Path == "":
		return from, u.Fragment, true
	case path.IsAbs(u.Path):
		return path.Join(".", u.Path), u.Fragment, true
	}
	return path.Join(path.Dir(from), u.Path), u.Fragment, true
}
