// Dist packs the course for a room with no network: source, vendored modules,
// book and slides, in one archive.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

// folder names the archive, and the one folder inside it.
const folder = "event-loop-in-seven-steps"

func main() {
	students := flag.Bool("students", false, "leave out the solutions, the instructor's guide and the speaker's notes")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if flag.NArg() > 0 {
			return errors.New("takes only -students")
		}
		root, err := course.Root()
		if err != nil {
			return err
		}
		name := filepath.Join(course.DistDir, folder+".tar.gz")
		if *students {
			name = filepath.Join(course.DistDir, folder+"-students.tar.gz")
		}
		if err := pack(ctx, root, filepath.Join(root, name), *students); err != nil {
			return err
		}
		info, err := os.Stat(filepath.Join(root, name))
		if err != nil {
			return err
		}
		term.ClearProgress()
		fmt.Printf("Wrote %s (%.1f MB). Learners need only Go and make to use it.\n", name, float64(info.Size())/1e6)
		return nil
	})
}

// pack works on a copy, so that the repository gains no go.work or vendor.
func pack(ctx context.Context, root, archive string, students bool) error {
	scratch, err := os.MkdirTemp("", "dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	stage := filepath.Join(scratch, folder)

	term.Progress("copying the source")
	if err := copySource(os.DirFS(root), stage); err != nil {
		return err
	}
	if students {
		if err := withhold(stage); err != nil {
			return err
		}
	}
	// Slides that are up to date need not be built again.
	err = os.CopyFS(filepath.Join(stage, course.SlidesDir), os.DirFS(filepath.Join(root, course.SlidesDir)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, tool := range []string{"slides", "book"} {
		term.Progress("building the %s", tool)
		program, err := proc.Build(ctx, filepath.Join(root, "docs/lab/cmd", tool), scratch)
		if err != nil {
			return err
		}
		cmd := exec.Command(program)
		cmd.Args[0], cmd.Dir = tool, stage
		cmd.Env = append(os.Environ(), "EVENTLOOP_BIN="+filepath.Join(scratch, "bin")) // or what it builds would be packed
		if err := proc.Run(ctx, cmd); err != nil {
			return err
		}
	}
	term.Progress("vendoring the modules")
	if err := errors.Join(
		addToProxy(ctx, root, stage, "golang.org/x/sys"),
		addToProxy(ctx, root, stage, "github.com/google/go-cmp"),
		vendor(ctx, stage),
	); err != nil {
		return err
	}
	term.Progress("compressing")
	return writeArchive(ctx, os.DirFS(stage), archive)
}

var goLine = regexp.MustCompile(`(?m)^go \S+`)

// vendor uses a workspace, because `go mod vendor` would give the lab a frozen
// copy of the steps, and it would not see a learner's edits.
func vendor(ctx context.Context, stage string) error {
	module, err := os.ReadFile(filepath.Join(stage, "docs/lab/go.mod"))
	if err != nil {
		return err
	}
	// `go work init` would demand this machine's patch release of Go, which a
	// learner with an older one would then have to download.
	workspace := filepath.Join(stage, "go.work")
	err = course.WriteFile(workspace, fmt.Appendf(nil, "%s\n\nuse (\n\t.\n\t./docs/lab\n)\n", goLine.Find(module)))
	if err != nil {
		return err
	}
	cmd := exec.Command("go", "work", "vendor")
	cmd.Dir, cmd.Env = stage, append(os.Environ(), "GOWORK="+workspace)
	return proc.Run(ctx, cmd)
}

// addToProxy copies a module that learners' own programs need from the module
// cache, whose download folder is laid out as a proxy. An archive that is packed
// again has brought its own.
func addToProxy(ctx context.Context, root, stage, module string) error {
	dir := filepath.Join(stage, course.ProxyDir, module, "@v")
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", module)
	cmd.Dir, cmd.Env = root, append(os.Environ(), "GOWORK=off")
	var files struct{ Info, GoMod, Zip string }
	if out, err := cmd.Output(); err != nil || json.Unmarshal(out, &files) != nil {
		return fmt.Errorf("%s could not be fetched: %s", module, out)
	}
	var problems []error
	for _, file := range []string{files.Info, files.GoMod, files.Zip} {
		content, err := os.ReadFile(file)
		problems = append(problems, err, course.WriteFile(filepath.Join(dir, filepath.Base(file)), content))
	}
	return errors.Join(problems...)
}
