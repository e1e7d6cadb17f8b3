package stages

import (
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Files returns our program as it stands at the end of stage n, by file name.
// Stage 0 is what a learner starts from.
//
// The source marks the stages that a line belongs to with "//@ 5", "//@ 5-7"
// or "//@ 5-". After code, a mark is for that line. Alone, it opens a region,
// which a bare "//@" closes. Regions nest. Imports need no marks.
func Files(root string, n int) (map[string]string, error) {
	source := os.DirFS(filepath.Join(root, SourceDir))
	names, err := fs.Glob(source, "*.go.txt")
	if err != nil || len(names) == 0 {
		return nil, fmt.Errorf("%s has no source", SourceDir)
	}
	files := map[string]string{}
	for _, name := range names {
		marked, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		text, err := asOf(string(marked), n)
		if err != nil {
			return nil, fmt.Errorf("%s/%s at stage %d: %w", SourceDir, name, n, err)
		}
		if text != "" {
			files[strings.TrimSuffix(name, ".txt")] = text
		}
	}
	return files, nil
}

var mark = regexp.MustCompile(`^(?:(\d+)(-(\d*))?)?$`)

// asOf returns one file at stage n, or "" if it does not exist then.
func asOf(marked string, n int) (string, error) {
	var kept strings.Builder
	var regions []bool // for each open region, whether it holds stage n
	for i, line := range strings.Split(marked, "\n") {
		code, stages, isMarked := strings.Cut(line, "//@")
		m := mark.FindStringSubmatch(strings.TrimSpace(stages))
		if m == nil {
			return "", fmt.Errorf("line %d: %q is not a range of stages", i+1, stages)
		}
		first, openEnded := number(m[1]), m[2] == "-"
		holds := !isMarked || first <= n && (openEnded || n <= max(first, number(m[3])))
		switch {
		case !isMarked || strings.TrimSpace(code) != "":
			if holds && !slices.Contains(regions, false) {
				kept.WriteString(strings.TrimRight(code, " \r") + "\n")
			}
		case m[1] != "":
			regions = append(regions, holds)
		case len(regions) == 0:
			return "", fmt.Errorf("line %d: no region is open", i+1)
		default:
			regions = regions[:len(regions)-1]
		}
	}
	if len(regions) > 0 {
		return "", errors.New("a region is never closed")
	} else if strings.TrimSpace(kept.String()) == "" {
		return "", nil
	}
	return tidy(kept.String())
}

var imports = regexp.MustCompile(`(?s)\nimport (?:\(.*?\)|"[^"]*")`)

// tidy drops the imports that are not in use, and formats the file.
func tidy(text string) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	used := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			used[fmt.Sprint(selector.X)] = true
		}
	}
	var paths []string
	for _, spec := range file.Imports {
		if quoted := spec.Path.Value; used[path.Base(strings.Trim(quoted, `"`))] {
			if strings.Contains(quoted, ".") {
				quoted = "\n" + quoted // apart from the standard library
			}
			paths = append(paths, quoted)
		}
	}
	declaration := ""
	if len(paths) == 1 {
		declaration = "\nimport " + strings.TrimSpace(paths[0])
	} else if len(paths) > 1 {
		declaration = "\nimport (\n" + strings.Join(paths, "\n") + "\n)"
	}
	formatted, err := format.Source([]byte(imports.ReplaceAllLiteralString(text, declaration)))
	return string(formatted), err
}
