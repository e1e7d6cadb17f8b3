package proc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"eventloop/docs/kit/child"
	model "eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/lab/internal/course"
)

// An Overlay gives files other contents for one go command, and leaves the
// real ones alone. Its keys are absolute paths.
type Overlay map[string]string

// A Package is a folder of Go code, and how the go command is to see it.
type Package struct {
	Root, Dir string // the course's folder, and the package's
	Top       string // the folder of its go.mod, if that is above Dir; see [ModuleTop]
	Tags      []string
	Files     Overlay
	// System, unless it is "", asks for the model kernel and that system's files.
	System string
	// OurModule puts what [Package.Module] returns in place of the folder's own.
	OurModule bool
}

// A Refusal is the model kernel's complaint about the code, such as a call that it lacks.
type Refusal struct{ error }

// Complaints are what the compiler printed.
type Complaints string

func (c Complaints) Error() string { return string(c) }

// Build compiles the main package in dir and returns the program's path,
// which is in outDir. With EVENTLOOP_KERNEL=model, it builds on the model kernel.
func Build(ctx context.Context, dir, outDir string, tags ...string) (string, error) {
	root, err1 := course.Root()
	dir, err2 := filepath.Abs(dir)
	program, err3 := filepath.Abs(filepath.Join(outDir, strings.Join(append([]string{filepath.Base(dir)}, tags...), "-")))
	if err := errors.Join(err1, err2, err3); err != nil {
		return "", err
	}
	p := Package{Root: root, Dir: dir, Tags: tags}
	p.OurModule = p.has(course.LoopMarker) && p.LacksModule()
	if child.OnModel() {
		p.System = ModelSystem(dir, runtime.GOOS, true)
	}
	if err := p.Build(ctx, program); err != nil {
		return "", fmt.Errorf("building %s:\n%w", dir, err)
	}
	return program, nil
}

// Build compiles p. If the code is to blame, the error is [Complaints] or a [Refusal].
func (p Package) Build(ctx context.Context, program string) error {
	scratch, err := os.MkdirTemp("", "build")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	flag, err := p.OverlayFlag(scratch)
	if err != nil {
		return err
	}
	cmd := p.Go("build", "-buildvcs=false", "-tags="+strings.Join(p.Tags, ","), flag, "-o", program)
	if p.OurModule {
		cmd.Args = append(cmd.Args, "-mod=readonly") // whatever vendor folder it has
	}
	compiler, err := Spawn(ctx, cmd)
	if err != nil {
		return err
	}
	if err := compiler.Wait(); err != nil {
		return cmp.Or[error](ctx.Err(), Complaints(cmp.Or(strings.TrimSpace(compiler.Output()), err.Error())))
	}
	return nil
}

// OverlayFlag writes p's overlay under scratch, and returns the go command's flag for it.
func (p Package) OverlayFlag(scratch string) (string, error) {
	files := Overlay{}
	maps.Copy(files, p.Files)
	if p.OurModule {
		module, err := p.Module()
		if err != nil {
			return "", err
		}
		for name, text := range module {
			files[p.atTop(name)] = text
		}
	}
	dir, err := os.MkdirTemp(scratch, "overlay")
	if err != nil {
		return "", err
	}
	written := model.Overlay{Path: filepath.Join(dir, "overlay.json"), Replace: map[string]string{}}
	for file, text := range files {
		copied := filepath.Join(dir, fmt.Sprint(len(written.Replace), "-", filepath.Base(file)))
		written.Replace[file], err = copied, errors.Join(err, os.WriteFile(copied, []byte(text), 0o644))
	}
	if err != nil || p.System == "" {
		text, _ := json.Marshal(written) // strings always encode
		return "-overlay=" + written.Path, errors.Join(err, os.WriteFile(written.Path, text, 0o644))
	}
	merged, err := model.Build(model.Options{
		Root: p.Root, Dirs: []string{p.Dir}, Base: written.Replace, System: p.System, Out: filepath.Join(course.Bin(p.Root), "model"),
	})
	if err != nil {
		return "", Refusal{err}
	}
	return "-overlay=" + merged.Path, nil
}
