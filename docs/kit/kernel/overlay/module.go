package overlay

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

func isModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

func nearestModule(dir string) (module string, found bool) {
	for ; !isModule(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
	return dir, true
}

func moduleOf(dir string) (string, error) {
	if _, err := os.Stat(dir); err != nil {
		return "", fmt.Errorf("there is no folder %s", dir)
	}
	module, found := nearestModule(dir)
	if !found {
		return "", fmt.Errorf("%s is not in a Go module: there is no go.mod in it or above it", dir)
	}
	return module, nil
}

var (
	moduleLine     = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)
	requiresCourse = regexp.MustCompile(`(?m)^\s*(require\s+)?` + course + `\s+v`)
)

// provider returns the name of the module from which this one can import the
// model. If it does not require the course, that is itself: the model's
// packages are made to appear in it, so that its go.mod need not change.
func (b *builder) provider(module string) (string, error) {
	goMod, err := b.read(filepath.Join(module, "go.mod"))
	if err != nil || module == b.Root || requiresCourse.Match(goMod) {
		return course, err
	}
	name := moduleLine.FindSubmatch(goMod)
	if name == nil {
		return "", fmt.Errorf("%s has no module line", filepath.Join(module, "go.mod"))
	}
	for _, pkg := range []string{"", "unix", "bridge", "signal"} {
		files, err := goFiles(os.DirFS(filepath.Join(b.Root, folder, pkg)))
		if err != nil {
			return "", err
		}
		for file, text := range files {
			text = bytes.ReplaceAll(text, []byte(`"`+course+"/"), []byte(`"`+string(name[1])+"/"))
			if err := b.put(filepath.Join(module, folder, pkg, file), withOwnGoVersion(text)); err != nil {
				return "", err
			}
		}
	}
	return string(name[1]), nil
}

// withOwnGoVersion lets a file use today's Go, whatever the module's go.mod says.
func withOwnGoVersion(text []byte) []byte {
	const version = "go1.26"
	if buildLine.Match(text) {
		return buildLine.ReplaceAll(text, []byte("$0 && "+version))
	}
	return append([]byte("//go:build "+version+"\n\n"), text...)
}

// goFiles reads a package's files, but for its tests.
func goFiles(dir fs.FS) (map[string][]byte, error) {
	entries, err := fs.ReadDir(dir, ".")
	files := map[string][]byte{}
	for _, entry := range entries {
		if name := entry.Name(); err == nil && filepath.Ext(name) == ".go" && !isTest(name) {
			files[name], err = fs.ReadFile(dir, name)
		}
	}
	return files, err
}
