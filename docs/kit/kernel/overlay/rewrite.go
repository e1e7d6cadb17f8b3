package overlay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	realUnix = "golang.org/x/sys/unix"
	course   = "eventloop"
	folder   = "docs/kit/kernel"
	systems  = "aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows"
)

var (
	imports      = regexp.MustCompile(`"(` + realUnix + `|syscall|os|os/signal)"`)
	buildLine    = regexp.MustCompile(`(?m)^//go:build .*`)
	buildTag     = regexp.MustCompile(`[\w.]+`)
	systemTag    = regexp.MustCompile(`^(` + systems + `)$`)
	systemSuffix = regexp.MustCompile(`_(` + systems + `)((?:_amd64|_arm64)?(?:_test)?\.go)$`)
)

// Names maps each name in the model's unix package to whether it is the
// model's own, and not the real system's passed through.
type Names map[string]bool

// ReadNames reads them from that package's folder.
func ReadNames(dir fs.FS) (Names, error) {
	files, err := goFiles(dir)
	names := Names{}
	for filename, text := range files {
		file, err := parser.ParseFile(token.NewFileSet(), filename, text, 0)
		if err != nil {
			return nil, err
		}
		for name := range file.Scope.Objects {
			names[name] = !strings.HasPrefix(filename, "host")
		}
	}
	return names, err
}

// A Rewriter puts one file on the model. It needs no disk, so it works in a browser.
type Rewriter struct {
	Names    Names
	Provider string // the module that holds the model; the course by default
	System   string // as in Options
	Signals  bool   // as in Options
	// Kit is for docs/kit, which deals with real processes and real clients,
	// and so keeps the real system's tags, syscall and os/signal.
	Kit bool
}

// Rewrite returns the name and text that the compiler should see. The name is
// empty if the file is for another system. The error lists what the file uses
// that the model lacks.
func (r Rewriter) Rewrite(name string, original []byte) (seenAs string, text []byte, lacks error) {
	system := cmp.Or(r.System, "linux")
	if r.Kit {
		system = ""
	}
	text, built := settleTags(bytes.TrimPrefix(original, []byte("\ufeff")), system)
	seenAs = name
	if suffix := systemSuffix.FindStringSubmatch(name); suffix != nil && !r.Kit {
		built = built && suffix[1] == system
		seenAs = strings.TrimSuffix(name, suffix[0]) + "_" + suffix[1] + "_model" + suffix[2]
	}
	if !built {
		return "", nil, nil
	}
	if text, lacks = r.redirect(name, text); seenAs != name || !bytes.Equal(text, original) {
		text = append([]byte("//line "+name+":1:1\n"), text...)
	}
	return seenAs, text, lacks
}

// settleTags decides the tag "model" and, unless system is empty, the tags
// that name systems. It reports false if the file can then never be built.
func settleTags(text []byte, system string) (_ []byte, built bool) {
	const always, never = "gc", "gccgo" // the compiler's name is a tag
	at := buildLine.FindIndex(text)
	if at == nil || bytes.Contains(append([]byte("\n"), text[:at[0]]...), []byte("\npackage ")) {
		return text, true
	}
	line := buildTag.ReplaceAllStringFunc(string(text[at[0]:at[1]]), func(tag string) string {
		switch {
		case tag == "model", system != "" && (tag == system || tag == "unix"):
			return always
		case system != "" && systemTag.MatchString(tag):
			return never
		}
		return tag
	})
	expr, err := constraint.Parse(line)
	if err != nil {
		return text, true // the go command will explain
	}
	return slices.Concat(text[:at[0]], []byte(line), text[at[1]:]), possible(expr, true, map[string]bool{always: true, never: false})
}

// possible reports whether the tags that are not known could make expr come out as want.
func possible(expr constraint.Expr, want bool, known map[string]bool) bool {
	var x, y constraint.Expr
	needsBoth := want
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		value, isKnown := known[expr.Tag]
		return !isKnown || value == want
	case *constraint.NotExpr:
		return possible(expr.X, !want, known)
	case *constraint.AndExpr:
		x, y = expr.X, expr.Y
	case *constraint.OrExpr:
		x, y, needsBoth = expr.X, expr.Y, !want
	}
	if needsBoth {
		return possible(x, want, known) && possible(y, want, known)
	}
	return possible(x, want, known) || possible(y, want, known)
}

// redirect points a file's import of unix at the model. It does the same for
// syscall, if the file uses that for something that the model serves.
func (r Rewriter) redirect(name string, text []byte) (_ []byte, lacks error) {
	targets := map[string]string{realUnix: "unix"}
	if !r.Kit {
		targets["syscall"] = "unix"
	}
	if !r.Kit && r.Signals {
		targets["os/signal"] = "signal"
	}
	if !imports.Match(text) {
		return text, nil
	}
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, name, text, 0) // the compiler will explain what is wrong
	for _, spec := range slices.Backward(file.Imports) {
		imported, _ := strconv.Unquote(spec.Path.Value)
		local, target := path.Base(imported), targets[imported]
		if spec.Name != nil {
			local = spec.Name.Name
		}
		if imported == "os" && !r.Kit && !isTest(name) {
			for _, use := range selections(file, local) {
				if use.Name == "NewFile" || use.Name == "Pipe" {
					lacks = errors.Join(lacks, fmt.Errorf("%s:%d: the model kernel cannot share descriptors with os.%s; use package unix",
						name, files.Position(use.Pos()).Line, use.Name))
				}
			}
		}
		if target == "" {
			continue
		}
		used := selections(file, local)
		if imported == "syscall" && !slices.ContainsFunc(used, func(use *ast.Ident) bool { return r.Names[use.Name] }) {
			continue
		}
		for _, use := range used {
			if _, has := r.Names[use.Name]; !has && target == "unix" {
				lacks = errors.Join(lacks, fmt.Errorf("%s:%d: the model kernel has no %s.%s",
					name, files.Position(use.Pos()).Line, local, use.Name))
			}
		}
		target = strconv.Quote(path.Join(cmp.Or(r.Provider, course), folder, target))
		from, to := files.Position(spec.Pos()).Offset, files.Position(spec.End()).Offset
		text = slices.Concat(text[:from], []byte(local+" "+target), text[to:])
	}
	return text, lacks
}

// selections returns the first use of each name that file takes from a package.
func selections(file *ast.File, pkg string) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			from, ok := selector.X.(*ast.Ident)
			seen := slices.ContainsFunc(names, func(name *ast.Ident) bool { return name.Name == selector.Sel.Name })
			if ok && from.Name == pkg && from.Obj == nil && !seen { // with an Obj, it is a variable of the same name
				names = append(names, selector.Sel)
			}
		}
		return true
	})
	return names
}
