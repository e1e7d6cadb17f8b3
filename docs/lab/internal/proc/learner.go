package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"eventloop/docs/kit/child"
	"eventloop/docs/lab/internal/course"
)

// BuildLearner compiles the learner's own server into outDir: the main package
// in dir, as typed after DIR=, or else the exercise called name. It returns the
// program's path, and what to call it in a table.
func BuildLearner(ctx context.Context, dir, name, outDir string) (program, label string, err error) {
	root, err := course.Root()
	if err != nil {
		return "", "", err
	}
	if dir, err = FindLearner(root, dir, name); err != nil {
		return "", "", err
	}
	// A folder of its own, since the learner's may have the name of a step or a tool.
	program, err = Build(ctx, dir, filepath.Join(outDir, "learner"), "exercise")
	if _, ok := errors.AsType[Complaints](err); ok && !child.OnModel() && NeedsModel(dir) {
		err = fmt.Errorf("%s waits with another system's calls, so here it runs only on the model kernel, "+
			"and this tool measures the real one", filepath.Base(dir))
	}
	return program, filepath.Base(dir), err
}

// NeedsModel reports whether the program in dir was written for another system.
func NeedsModel(dir string) bool {
	_, err := build.ImportDir(dir, 0)
	_, allLeftOut := errors.AsType[*build.NoGoError](err)
	return allLeftOut || ModelSystem(dir, runtime.GOOS, false) != ""
}

// FindLearner returns the folder of the server that [BuildLearner] would build.
func FindLearner(root, dir, name string) (string, error) {
	dir, name = strings.TrimSpace(dir), strings.ToLower(strings.Join(strings.Fields(name), "-"))
	switch {
	case (dir == "") == (name == ""):
		return "", errors.New("give either DIR=myloop, or NAME= and an exercise that is a server")
	case name != "":
		return serverExercise(root, filepath.Base(name))
	}
	return goFolder(root, dir)
}

func serverExercise(root, name string) (string, error) {
	var servers []string
	for _, step := range course.Steps {
		mains, _ := fs.Glob(os.DirFS(root), step.Dir+"/exercises/*/main.go") // the pattern is well formed
		for _, file := range mains {
			dir := filepath.Dir(file)
			if text, _ := os.ReadFile(filepath.Join(root, file)); !bytes.Contains(text, []byte("cli.Start(")) {
				continue
			}
			if filepath.Base(dir) == name {
				return filepath.Join(root, dir), nil
			}
			servers = append(servers, filepath.Base(dir))
		}
	}
	return "", fmt.Errorf("%q is not an exercise that is a server; those are %s", name, strings.Join(servers, ", "))
}

// goFolder takes a relative path from the top of the course, where make runs.
func goFolder(root, typed string) (string, error) {
	dir := filepath.Clean(typed)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root, dir)
	}
	if files, _ := fs.Glob(os.DirFS(dir), "*.go"); len(files) == 0 {
		return "", fmt.Errorf("there is no Go program in %s; make new starts one", typed)
	}
	return dir, nil
}

var shellSafe = regexp.MustCompile(`^[\w./-]+$`)

// Quote returns text as one word for a shell.
func Quote(text string) string {
	if shellSafe.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
