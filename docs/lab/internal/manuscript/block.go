package manuscript

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// DirectivePattern matches a directive: an HTML comment, which a Git host
// hides, that says what the code block after it is.
var DirectivePattern = regexp.MustCompile(`(?s)<!--\s*(listing|diff|sketch|transcript|unchecked)(?::(.*?)|\s*)-->`)

var argument = regexp.MustCompile(`(?:([a-z]+)=)?(?:"([^"]*)"|'([^']*)'|(\S+))`)

// A Directive is a kind followed by words and name="value" options.
type Directive struct {
	Kind    string
	Words   []string
	Options map[string][]string
}

func parseDirective(comment string) (Directive, bool) {
	m := DirectivePattern.FindStringSubmatch(comment)
	if m == nil {
		return Directive{}, false
	}
	d := Directive{Kind: m[1], Options: map[string][]string{}}
	for _, arg := range argument.FindAllStringSubmatch(m[2], -1) {
		name, value := arg[1], arg[2]+arg[3]+arg[4]
		if name == "" {
			d.Words = append(d.Words, value)
		} else {
			d.Options[name] = append(d.Options[name], value)
		}
	}
	return d, true
}

// Has reports whether the directive holds a word.
func (d Directive) Has(word string) bool { return slices.Contains(d.Words, word) }

// Option returns the value of an option, or "".
func (d Directive) Option(name string) string { return strings.Join(d.Options[name], ",") }

// Allow fails if the directive has an option that is not among names.
func (d Directive) Allow(names ...string) error {
	for name := range d.Options {
		if !slices.Contains(names, name) {
			return fmt.Errorf("a %s has no option %s=; it has %s=", d.Kind, name, strings.Join(names, "=, "))
		}
	}
	return nil
}

// A Block is a fenced code block, a directive, or a directive and its block.
type Block struct {
	Directive
	Fence    *ast.FencedCodeBlock // nil if the directive stands alone
	Language string
	Code     string
	// Line is that of the opening fence, or the last one of a lone directive.
	Line int
	// Buried is set for a directive inside a paragraph or other HTML.
	Buried bool
}

// Blocks returns the page's code blocks and directives in reading order.
func (p *Page) Blocks() []Block {
	var blocks []Block
	for _, node := range Nodes[ast.Node](p.Tree) {
		if fence, ok := node.(*ast.FencedCodeBlock); ok {
			d, _ := parseDirective(p.HTML(fence.PreviousSibling()))
			blocks = append(blocks, Block{
				Directive: d,
				Fence:     fence,
				Language:  strings.ToLower(string(fence.Language(p.Source))),
				Code:      string(fence.Lines().Value(p.Source)),
				Line:      p.Line(fence),
			})
			continue
		}
		html := strings.TrimSpace(p.HTML(node))
		d, ok := parseDirective(html)
		if _, attached := node.NextSibling().(*ast.FencedCodeBlock); ok && !attached {
			blocks = append(blocks, Block{
				Directive: d,
				Line:      p.Line(node) + strings.Count(html, "\n"),
				Buried:    node.Type() == ast.TypeInline || DirectivePattern.FindString(html) != html,
			})
		}
	}
	return blocks
}
