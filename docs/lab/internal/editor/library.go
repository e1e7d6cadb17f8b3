package editor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/editor/build"
	"eventloop/docs/lab/internal/term"
	"eventloop/docs/lab/internal/wasm"
)

// extras are packages that a reader may want, whether or not the course uses
// them. The page loads a package only when a program imports it.
var extras = strings.Fields(`
	bufio bytes cmp container/heap container/list container/ring context encoding/binary encoding/hex encoding/json
	errors flag fmt hash/fnv io iter log log/slog maps math math/bits math/rand math/rand/v2 net/netip os path regexp
	runtime/debug slices sort strconv strings sync sync/atomic syscall syscall/js time unicode unicode/utf8
	./docs/kit/kernel/unix ./docs/kit/kernel/signal ./docs/kit/play/peek`)

// listed is what go list says of a package.
type listed struct {
	ImportPath, Name, ForTest, Dir, Export string
	GoFiles, Imports                       []string
	Module                                 struct {
		Main      bool
		GoVersion string
	}
}

// A library is a [build.Library] that has been stored as a parcel.
type library struct {
	build.Library
	parcel string
}

// export compiles the folders' packages and all that they import, and stores them.
// They are for the checks, with their tests, or else for the viewer.
func (o Options) export(ctx context.Context, t tools, with overlay.Overlay, dirs []string, forChecks bool) (*library, error) {
	common := []string{"-export", "-deps", "-overlay=" + with.Path, "-json=ImportPath,Name,ForTest,Dir,Export,GoFiles,Imports,Module"}
	args := slices.Clone(common)
	if forChecks {
		args = append(args, "-test", "-tags=exercise")
	}
	for _, dir := range dirs {
		args = append(args, "./"+dir)
	}
	out, err := wasm.Go(ctx, o.Root, "compiling packages for the editor", "list", args...)
	if err != nil {
		return nil, err
	}
	// These are apart, so that -test does not build their tests.
	more, err := wasm.Go(ctx, o.Root, "compiling packages for the editor", "list", slices.Concat(common, extras)...)
	if err != nil {
		return nil, err
	}
	var all []listed
	for stream := json.NewDecoder(bytes.NewReader(append(more, out...))); stream.More(); {
		var p listed
		if err := stream.Decode(&p); err != nil {
			return nil, err
		} else if p.Export != "" { // package unsafe has no code
			all = slices.DeleteFunc(all, func(other listed) bool { return other.ImportPath == p.ImportPath })
			all = append(all, p)
		}
	}

	term.Progress("packing packages for the editor")
	packages := make([]build.Package, len(all))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range all {
		group.Go(func() (err error) {
			packages[i], err = o.pack(p, with)
			return err
		})
	}
	l := &library{Library: build.Library{Compile: t.Compile, Link: t.Link, Hooked: !forChecks, Packages: map[string]build.Package{}}}
	l.Names, err = overlay.ReadNames(os.DirFS(filepath.Join(o.Root, "docs/kit/kernel/unix")))
	if err := errors.Join(err, group.Wait()); err != nil {
		return nil, err
	}
	for i, p := range all {
		if l.Packages[p.ImportPath] = packages[i]; p.Module.Main {
			l.Language = "go" + strings.Join(strings.Split(p.Module.GoVersion, ".")[:2], ".")
		}
	}
	l.parcel, err = addJSON(o.Folder, l.Library)
	return l, err
}

func (o Options) pack(p listed, with overlay.Overlay) (packed build.Package, err error) {
	// A copy that is compiled for a test has a name like "echo [echo.test]".
	importPath := func(key string) string { return strings.Fields(key)[0] }
	packed = build.Package{Path: importPath(p.ImportPath), Imports: map[string]string{}}
	if p.Name == "main" && p.ForTest == "" {
		packed.Path = "main"
	}
	for _, key := range p.Imports {
		if key != "unsafe" {
			packed.Imports[importPath(key)] = key
		}
	}
	if packed.Archive, err = o.Folder.AddFile(p.Export); err != nil || !p.Module.Main {
		return packed, err
	}

	packed.Dir = strings.TrimPrefix(packed.Path, module)
	if packed.Path == "main" {
		packed.Dir = strings.TrimPrefix(p.ImportPath, module)
	}
	packed.Files, packed.Added = map[string]string{}, map[string]string{}
	for _, name := range p.GoFiles {
		file, into := filepath.Join(p.Dir, name), packed.Files
		if filepath.IsAbs(name) { // the go command wrote it, to run a test
			file, name = name, "testmain.go"
		}
		text, err := course.ReadText(cmp.Or(with.Replace[file], file))
		if err != nil {
			return packed, err
		}
		if m := origin.FindStringSubmatch(text); m != nil {
			file, name = m[1], filepath.Base(m[1])
			text = "//line " + build.Root + path.Join(packed.Dir, name) + text[len("//line "+file):]
		}
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			into = packed.Added
		}
		into[path.Join(packed.Dir, name)] = text
	}
	return packed, nil
}

// module starts the import path of each of the course's packages.
const module = "eventloop/"

// origin starts a file that the overlay has changed, and perhaps renamed.
var origin = regexp.MustCompile(`^//line (.+):1:1\n`)
