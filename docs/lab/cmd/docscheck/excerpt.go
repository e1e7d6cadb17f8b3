package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

// A span is where a declaration and its doc comment lie in their file.
type span struct {
	doc        *ast.CommentGroup
	start, end token.Pos
}

// excerpt returns the named declarations of a Go file, with their doc comments
// if "+doc" is among the names, or with no names the whole of any file.
func (c *checker) excerpt(file string, names []string) (string, error) {
	source, err := course.AsText(fs.ReadFile(c.repo, file))
	if err != nil || len(names) == 0 {
		return strings.TrimRight(source, "\n") + "\n", err
	}
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, file, source, parser.ParseComments)
	if err != nil {
		return "", err
	}
	spans := declarations(tree)
	lines := strings.Split(source, "\n")
	var parts []string
	for _, name := range names {
		if name == "+doc" {
			continue
		}
		s, err := lookUp(spans, name)
		if err != nil {
			return "", fmt.Errorf("%s %w", file, err)
		}
		if s.doc != nil && slices.Contains(names, "+doc") {
			s.start = s.doc.Pos()
		}
		first, last := positions.Position(s.start).Line, positions.Position(s.end).Line
		parts = append(parts, strings.Join(lines[first-1:last], "\n")+"\n")
	}
	if len(parts) == 0 {
		return "", fmt.Errorf("+doc needs the name of a declaration in %s", file)
	}
	return strings.Join(parts, "\n"), nil
}

// lookUp lets a method go by its name alone, if no other method has it.
func lookUp(spans map[string]span, name string) (span, error) {
	if s, ok := spans[name]; ok {
		return s, nil
	}
	all := slices.Sorted(maps.Keys(spans))
	methods := slices.DeleteFunc(slices.Clone(all), func(n string) bool { return !strings.HasSuffix(n, "."+name) })
	switch len(methods) {
	case 0:
		return span{}, fmt.Errorf("does not declare %s; it has %s", name, strings.Join(all, ", "))
	case 1:
		return spans[methods[0]], nil
	}
	return span{}, fmt.Errorf("has %s; say which", strings.Join(methods, " and "))
}

func declarations(file *ast.File) map[string]span {
	spans := map[string]span{"package": {file.Doc, file.Package, file.Name.End()}}
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			name := d.Name.Name
			if d.Recv != nil {
				receiver, _, _ := strings.Cut(types.ExprString(d.Recv.List[0].Type), "[")
				name = strings.TrimPrefix(receiver, "*") + "." + name
			}
			spans[name] = span{d.Doc, d.Pos(), d.End()}
		case *ast.GenDecl:
			whole := span{d.Doc, d.Pos(), d.End()}
			for _, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.ImportSpec:
					spans["import"] = whole
				case *ast.TypeSpec:
					spans[s.Name.Name] = whole
				case *ast.ValueSpec:
					for _, name := range s.Names {
						spans[name.Name] = whole
					}
				}
			}
		}
	}
	return spans
}

// narrow keeps the lines that a directive's options pick out by their text.
func narrow(code string, d manuscript.Directive) (string, error) {
	if len(d.Options) == 0 {
		return code, nil
	}
	lines := strings.Split(strings.TrimSuffix(code, "\n"), "\n")
	for _, option := range []string{"from", "block", "to", "until"} {
		text := d.Option(option)
		if text == "" {
			continue
		}
		i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
		if i < 0 || i == 0 && option == "until" {
			return "", fmt.Errorf("%s=%q matches no line in range", option, text)
		}
		switch option {
		case "from":
			lines = lines[i:]
			if depth(lines[0]) > 0 && slices.Index(lines, "}") == len(lines)-1 {
				lines = lines[:len(lines)-1] // it closes a declaration whose opening is not shown
			}
		case "block":
			lines = lines[i : i+blockLength(lines[i:])]
		case "to":
			lines = lines[:i+1]
		case "until":
			lines = lines[:i]
		}
	}
	return strings.TrimRight(strings.Join(dedent(lines), "\n"), "\n") + "\n", nil
}

func depth(line string) int { return len(line) - len(strings.TrimLeft(line, "\t")) }

// blockLength counts the lines of the statement, or case, that opens lines.
// It trusts gofmt's indentation.
func blockLength(lines []string) int {
	opens := strings.TrimSpace(lines[0])
	isSwitch := strings.Contains(opens, "switch ") || strings.HasPrefix(opens, "select ")
	isCase := strings.HasPrefix(opens, "case ") || opens == "default:"
	for n := 1; n < len(lines); n++ {
		line := strings.TrimSpace(lines[n])
		if line == "" || depth(lines[n]) > depth(lines[0]) {
			continue
		}
		closes := strings.ContainsAny(line[:1], "})")
		if depth(lines[n]) < depth(lines[0]) || isCase || !closes && !isSwitch {
			return n
		}
		if closes && !strings.HasSuffix(line, "{") {
			return n + 1
		}
	}
	return len(lines)
}

func dedent(lines []string) []string {
	common := depth(lines[0])
	for _, line := range lines {
		if line != "" {
			common = min(common, depth(line))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(common, len(line)):]
	}
	return lines
}
