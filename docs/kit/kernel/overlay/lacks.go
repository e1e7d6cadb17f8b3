package overlay

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A source is a file as the compiler will see it, and what it uses that the model lacks.
type source struct {
	path  string
	text  []byte
	lacks error
}

var courseImport = regexp.MustCompile(`"` + course + `/([^"]+)"`)

// lacks says what is missing, but only for the files that are about to be
// built. One exercise's unusual call must not stop the rest of the course.
func (b *builder) lacks() error {
	var lines []string
	built, imported := map[string]bool{}, map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, file := range b.files {
			if built[file.path] || !b.wanted(file.path) && (isTest(file.path) || !imported[filepath.Dir(file.path)]) {
				continue
			}
			built[file.path], grew = true, true
			for _, match := range courseImport.FindAllSubmatch(file.text, -1) {
				imported[filepath.Join(b.Root, string(match[1]))] = true
			}
			if file.lacks != nil {
				lines = append(lines, strings.ReplaceAll(file.lacks.Error(), b.Root+string(filepath.Separator), ""))
			}
		}
	}
	if lines == nil {
		return nil
	}
	return errors.New(strings.Join(lines, "\n") + "\nif that is spelled right, see what the model has: docs/model-kernel.md")
}

// wanted reports whether path is in or below one of Dirs. A step's exercises are not part of it.
func (b *builder) wanted(path string) bool {
	return (b.Tests || !isTest(path)) && slices.ContainsFunc(b.Dirs, func(dir string) bool {
		return within(dir, path) && !strings.Contains(filepath.ToSlash(path[len(dir):]), "/exercises/")
	})
}

func isTest(path string) bool { return strings.HasSuffix(path, "_test.go") }
