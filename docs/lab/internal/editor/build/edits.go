package build

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"

	"eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/lab/internal/playground/hook"
)

// edited returns the packages with the reader's files in them, and the order
// in which to compile them. Those that are now out of date have no Archive.
func (l *Library) edited(r Request) (packages map[string]Package, order []string, err error) {
	packages = maps.Clone(l.Packages)
	if own := r.Target.Own; own != "" {
		packages[r.Target.Main] = Package{Path: "main", Dir: own, Added: packages[r.Target.Main].Added}
	}
	// Each pass may bring in more packages, through an import that is new.
	for done, again := map[string]bool{}, true; again; {
		if order, err = Closure(packages, r.Target.Main); err != nil {
			return nil, nil, Complaint(err.Error())
		}
		again = false
		for _, key := range order {
			p := packages[key]
			stale := p.Archive == "" || slices.ContainsFunc(r.Changed, func(name string) bool { return path.Dir(name) == p.Dir })
			for _, imported := range p.Imports {
				stale = stale || done[imported]
			}
			if stale && !done[key] {
				if packages[key], err = l.withFiles(p, r.Files); err != nil {
					return nil, nil, err
				}
				done[key], again = true, true
			}
		}
	}
	return packages, order, nil
}

// withFiles returns a copy of p that has those of the reader's files that belong in it.
func (l *Library) withFiles(p Package, files map[string]string) (Package, error) {
	sources := map[string]string{}
	maps.Copy(sources, p.Files)
	rewriter, packageName := overlay.Rewriter{Names: l.Names, Signals: true}, ""
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Dir(name) != p.Dir {
			continue
		}
		delete(sources, name)
		text := files[name]
		if l.Hooked {
			text = hook.Add(text)
		}
		text, declared := WatchLoops(name, text)
		seenAs, rewritten, lacks := rewriter.Rewrite(Root+name, []byte(text))
		if lacks != nil {
			return p, Complaint(lacks.Error())
		} else if seenAs != "" {
			sources[name] = string(rewritten)
			packageName = max(packageName, declared)
		}
	}
	if packageName != "" {
		sources[path.Join(p.Dir, "~loops.go")] = "package " + packageName + loopWatcher // it sorts last
	}
	known := p.Imports
	p.Files, p.Archive, p.Imports = sources, "", map[string]string{}
	for _, set := range []map[string]string{p.Files, p.Added} {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			positions := token.NewFileSet()
			file, _ := parser.ParseFile(positions, Root+name, set[name], parser.ImportsOnly) // the compiler will explain
			for _, spec := range file.Imports {
				if err := l.resolve(p.Imports, known, spec); err != nil {
					return p, Complaint(fmt.Sprintf("%s: %v", positions.Position(spec.Path.Pos()), err))
				}
			}
		}
	}
	return p, nil
}

func (l *Library) resolve(imports, known map[string]string, spec *ast.ImportSpec) error {
	imported, err := strconv.Unquote(spec.Path.Value)
	switch p, exists := l.Packages[imported]; {
	case err != nil, imported == "unsafe":
	case known[imported] != "":
		imports[imported] = known[imported]
	case exists && p.Path != "main":
		imports[imported] = imported
	default:
		return fmt.Errorf("the playground has no package %q; it has the course's packages, and the common parts of the standard library", imported)
	}
	return nil
}
