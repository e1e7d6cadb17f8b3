// Package overlay makes the file for go build -overlay that puts a program on
// the model kernel. No source file is changed, and line numbers are kept.
//
// In the copies that the go command sees, the import of golang.org/x/sys/unix
// names the model, the build tag "model" is true, and outside docs/kit the
// system is Linux, whatever GOOS says.
package overlay

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Env is what to add to the environment of tests and tools that run on the model.
const Env = "EVENTLOOP_KERNEL=model"

// staysReal lists the packages that watch other processes from outside.
var staysReal = []string{"docs/kit/child", "docs/stages"}

// Options says what to put on the model.
type Options struct {
	// Root is the course's folder. All of its module is covered.
	Root string
	// Dirs are the folders about to be built. One that is in another module,
	// such as a learner's own, brings in that module. If code in or below
	// them, or that they import, uses something that the model lacks, Build says so.
	Dirs []string
	// Tests says that their tests are to be built too.
	Tests bool
	// Base is the Replace map of an overlay to apply first, with absolute
	// paths. The result includes it.
	Base map[string]string
	// System chooses among another module's files for one system or another.
	// The default is linux.
	System string
	// Signals replaces os/signal too, with the signal package beside the model.
	Signals bool
	// Out is where the copies go. The default is model, in $EVENTLOOP_BIN or else in .bin under Root.
	Out string
}

// An Overlay is ready for the go command.
type Overlay struct {
	Path    string            `json:"-"` // the file to give to -overlay
	Replace map[string]string // what that file holds
}

type builder struct {
	Options
	names   Names
	replace map[string]string
	files   []source
}

// Build writes the overlay. Files are named by their content, so builds may
// share one Out, at the same time too.
func Build(options Options) (Overlay, error) {
	b := &builder{Options: options, replace: map[string]string{}}
	maps.Copy(b.replace, b.Base)
	modules, err := b.prepare()
	if err != nil {
		return Overlay{}, err
	}
	for _, module := range modules {
		if err := b.cover(module); err != nil {
			return Overlay{}, err
		}
	}
	if err := b.lacks(); err != nil {
		return Overlay{}, err
	}
	result := Overlay{Replace: b.replace}
	text, err := json.Marshal(result)
	if err != nil {
		return Overlay{}, err
	}
	result.Path, err = b.store("overlay.json", text)
	return result, err
}

// prepare makes the paths absolute, and returns the modules' folders.
func (b *builder) prepare() (modules []string, err error) {
	if b.Root, err = filepath.Abs(b.Root); err != nil {
		return nil, err
	}
	if b.names, err = ReadNames(os.DirFS(filepath.Join(b.Root, folder, "unix"))); err != nil {
		return nil, fmt.Errorf("there is no model kernel in %s; is that the course's top folder?", b.Root)
	}
	bin := cmp.Or(os.Getenv("EVENTLOOP_BIN"), filepath.Join(b.Root, ".bin"))
	if b.Out, err = filepath.Abs(cmp.Or(b.Out, filepath.Join(bin, "model"))); err != nil {
		return nil, err
	}
	modules, b.Dirs = []string{b.Root}, slices.Clone(b.Dirs)
	for i, dir := range b.Dirs {
		if b.Dirs[i], err = filepath.Abs(dir); err != nil {
			return nil, err
		}
		module, err := moduleOf(b.Dirs[i])
		if err != nil {
			return nil, err
		} else if !slices.Contains(modules, module) {
			modules = append(modules, module)
		}
	}
	return modules, os.MkdirAll(b.Out, 0o755)
}

func (b *builder) cover(module string) error {
	paths, err := b.sources(module)
	if err != nil {
		return err
	}
	provider, err := b.provider(module)
	if err != nil {
		return err
	}
	r := Rewriter{Names: b.names, Provider: provider, Signals: b.Signals}
	if module != b.Root {
		r.System = b.System
	}
	for _, path := range paths {
		original, err := b.read(path)
		if err != nil {
			return err
		}
		r.Kit = within(filepath.Join(b.Root, "docs/kit"), path)
		seenAs, text, lacks := r.Rewrite(path, original)
		b.files = append(b.files, source{path, text, lacks})
		if seenAs != path {
			b.replace[path] = ""
		}
		if seenAs != "" && !bytes.Equal(text, original) {
			if err := b.put(seenAs, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// sources lists a module's Go files, with those that Base adds.
func (b *builder) sources(module string) (paths []string, err error) {
	err = filepath.WalkDir(module+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if path = filepath.Clean(path); err != nil || path == module {
			return err
		}
		name := entry.Name()
		ignored := name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || name == "node_modules"
		if entry.IsDir() && !b.leadsToWanted(path) && (ignored || isModule(path)) {
			return fs.SkipDir
		} else if !entry.IsDir() && !ignored {
			paths = append(paths, path)
		}
		return nil
	})
	paths = slices.AppendSeq(paths, maps.Keys(b.Base))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		if to, replaced := b.Base[path]; filepath.Ext(path) != ".go" || replaced && to == "" {
			return true
		}
		owner, _ := nearestModule(filepath.Dir(path))
		return owner != module || slices.ContainsFunc(staysReal, func(dir string) bool { return within(filepath.Join(b.Root, dir), path) })
	}), err
}

func (b *builder) leadsToWanted(dir string) bool {
	return slices.ContainsFunc(b.Dirs, func(wanted string) bool { return within(dir, wanted) })
}

func within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, dir+string(filepath.Separator))
}

func (b *builder) read(path string) ([]byte, error) { return os.ReadFile(cmp.Or(b.Base[path], path)) }

// put has the go command see text at path.
func (b *builder) put(path string, text []byte) (err error) {
	b.replace[path], err = b.store(filepath.Base(path), text)
	return err
}

func (b *builder) store(name string, text []byte) (string, error) {
	sum := sha256.Sum256(text)
	path := filepath.Join(b.Out, fmt.Sprintf("%x-%s", sum[:8], name))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	partial, err := os.CreateTemp(b.Out, "partial")
	if err != nil {
		return "", err
	}
	_, err = partial.Write(text)
	if err := errors.Join(err, partial.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(partial.Name(), path)
}
