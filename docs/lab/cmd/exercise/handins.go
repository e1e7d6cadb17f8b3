package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/proc"
)

// handIns returns the names of the folders to mark.
func (l loop) handIns() (names []string, _ error) {
	entries, err := os.ReadDir(l.dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if info, err := os.Stat(filepath.Join(l.dir, name)); name[0] == '.' || name == "__MACOSX" {
			continue
		} else if err == nil && !info.IsDir() {
			l.printf("%q is not a folder, and is not marked.\n", name)
			continue
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no folders; give each student one inside it", l.shown())
	}
	return names, nil
}

var (
	// ofTheCourse matches our own code, for a student who hands in a whole copy of the course.
	ofTheCourse = regexp.MustCompile(`(^|/)(docs/(answers|kit|lab|stages)|step0[1-7]-[a-z-]+)/`)
	ownFolder   = regexp.MustCompile(`(?i)(^|/)` + defaultDir + `(/|$)`)
	mainPackage = regexp.MustCompile(`\bpackage main\b`)
)

// handIn finds one student's program, which an unpacked zip file often wraps in a
// folder or two. If it had to guess between folders, doubt says so.
func (l loop) handIn(name string) (student loop, doubt string) {
	const notMain, notOwn = 1000, 100 // each outweighs any depth
	top, ranks := filepath.Join(l.dir, name), map[string]int{}
	proc.WalkSources(top, func(file string, text []byte) {
		dir, ok := l.programFolder(file)
		if !ok || ofTheCourse.MatchString(file) {
			return
		}
		rank := strings.Count(path.Join(dir, "x"), "/")
		if l.cmd == "" && !mainPackage.Match(text) {
			rank += notMain
		}
		if !ownFolder.MatchString(dir) {
			rank += notOwn
		}
		if best, seen := ranks[dir]; !seen || rank < best {
			ranks[dir] = rank
		}
	})
	found := slices.SortedFunc(maps.Keys(ranks), func(a, b string) int { return cmp.Or(ranks[a]-ranks[b], strings.Compare(a, b)) })
	if len(found) > 1 && ranks[found[0]] == ranks[found[1]] {
		doubt = fmt.Sprintf("marked %s, but there is also %s", found[0], found[1])
	}
	l.dir, l.foreign = filepath.Join(top, append(found, ".")[0]), true
	return l, doubt
}

// programFolder returns where the program would start, if file is part of it: a
// Go file, or one that the command names.
func (l loop) programFolder(file string) (dir string, ok bool) {
	if l.cmd == "" {
		return path.Dir(file), path.Ext(file) == ".go"
	}
	for word := range strings.FieldsSeq(l.cmd) {
		if dir, ok := strings.CutSuffix("/"+file, "/"+path.Clean(word)); ok {
			return path.Join(".", dir), true
		}
	}
	return "", false
}
