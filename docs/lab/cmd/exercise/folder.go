package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/stages"
)

// stageFiles returns our program as of the end of stage n.
func (t tool) stageFiles(n int) (map[string]string, error) {
	if n > 0 && !course.HasAnswers(t.root) {
		return nil, catalogue.ErrNoSolutions
	}
	return stages.Files(t.root, n)
}

func writeFiles(dir string, files map[string]string) (err error) {
	for name, text := range files {
		err = errors.Join(err, course.WriteFile(filepath.Join(dir, name), []byte(text)))
	}
	return err
}

// vacant reports whether the folder is absent, or holds no more than a new repository does.
func (l loop) vacant() (bool, error) {
	entries, err := os.ReadDir(l.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	return !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return !slices.Contains([]string{".git", ".gitignore", ".DS_Store", "README.md", "LICENSE"}, entry.Name())
	}) && err == nil, err
}

func (l loop) marked() bool {
	_, err := os.Stat(filepath.Join(l.dir, course.LoopMarker))
	return err == nil
}

func (l loop) newCommand(ctx context.Context) error {
	if vacant, err := l.vacant(); err != nil {
		return err
	} else if !vacant && !l.marked() {
		return fmt.Errorf("%s has files in it already, and is left as it is; give a new folder as DIR=", relative(l.root, l.dir))
	} else if !vacant {
		return fmt.Errorf("%s holds your loop already, and is left as it is.\nCarry on with: make stage%[2]s\n"+
			"Or save it and start again with: make catchup STAGE=0%[2]s", relative(l.root, l.dir), l.options())
	}
	if err := l.create(ctx, 0); err != nil {
		return err
	}
	l.printf("Started your loop in %s. The folder is yours, and a Go module of its own.\nNext: make stage%s\n", l.shown(), l.options())
	return nil
}

// create fills a vacant folder with our program as of stage n.
func (l loop) create(ctx context.Context, n int) error {
	inside := relative(l.root, l.dir)
	if top, _, _ := strings.Cut(inside, "/"); top == "docs" || top == "vendor" || strings.HasPrefix(top, "step0") {
		return fmt.Errorf("%s is for the course's own files; choose another DIR=, or leave it out for %s", top, defaultDir)
	}
	files, err1 := l.stageFiles(n)
	module, err2 := l.source().Module()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	maps.Copy(files, module)
	files[course.LoopMarker] = "This folder is a learner's own loop, started by make new.\n"
	if _, err := os.Stat(filepath.Join(l.root, "go.work")); err == nil {
		// Go would find the archive's workspace above it, and refuse to build here.
		files["go.work"] = proc.Workspace(module["go.mod"])
	}
	if err := os.MkdirAll(l.dir, 0o777); err != nil {
		return fmt.Errorf("%w; choose a place where you may write, as in DIR=~/myloop", err)
	} else if err := writeFiles(l.dir, files); err != nil {
		return err
	}
	if filepath.IsLocal(inside) && inside != defaultDir {
		l.hideFromGit(inside)
	}
	// In the archive this fills Go's module cache, so that an editor and a plain go build work too.
	return proc.Run(ctx, l.source().Go("mod", "download", "golang.org/x/sys"))
}

var gitSpecial = regexp.MustCompile(`[*?[\\]`)

// hideFromGit uses the list that only this clone has. The archive has none, and needs none.
func (t tool) hideFromGit(dir string) {
	if f, err := os.OpenFile(filepath.Join(t.root, ".git/info/exclude"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
		defer f.Close()
		fmt.Fprintf(f, "\n/%s/\n", gitSpecial.ReplaceAllString(dir, `\$0`))
	}
}

// catchup replaces the Go files at the top of the folder. The rest, such as a
// .git or notes, stay where they are.
func (l loop) catchup(ctx context.Context, typed string) error {
	if typed == "" {
		return errors.New("say which stage to take our code from the end of, as in: make catchup STAGE=3")
	}
	all, err := l.stages()
	if err != nil {
		return err
	}
	n, err := parseStage(typed, 0, len(all))
	if err != nil {
		return err
	}
	if vacant, _ := l.vacant(); vacant { // replace meets the same error, if there is one
		err = l.create(ctx, n)
	} else {
		err = l.replace(ctx, n)
	}
	if err != nil {
		return err
	}
	l.printf("%s now holds our code as it is at the end of stage %d.\n", l.shown(), n)
	if n < len(all) {
		l.printf("Next is stage %d: make stage%s\n", n+1, l.options())
	}
	if _, err := os.Stat(filepath.Join(l.dir, "epoll.go")); err == nil && runtime.GOOS != "linux" {
		l.printf("This system builds kqueue.go. To work on epoll.go, add KERNEL=model.\n")
	}
	return nil
}

func (l loop) replace(ctx context.Context, n int) error {
	if !l.marked() {
		return fmt.Errorf("%s was not started by make new, so it is left as it is; give a new folder as DIR=", relative(l.root, l.dir))
	}
	files, err1 := l.stageFiles(n)
	module, err2 := l.source().Module()
	entries, err3 := os.ReadDir(l.dir)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	if l.source().LacksModule() {
		maps.Copy(files, module)
	}
	saved, err := l.save(ctx, entries)
	if err != nil {
		return fmt.Errorf("your work could not be saved, so it is left as it is: %w", err)
	}
	l.printf("Saved your work as %s\n", relative(l.root, saved))
	for _, entry := range entries {
		if isGo(entry) {
			err = errors.Join(err, os.Remove(filepath.Join(l.dir, entry.Name())))
		}
	}
	return errors.Join(err, writeFiles(l.dir, files))
}

// save copies the folder, less its history, to a name that no earlier save has.
func (l loop) save(ctx context.Context, entries []os.DirEntry) (string, error) {
	saved, err := claim(l.dir, func(name string) error { return os.Mkdir(name, 0o777) })
	if err != nil {
		return "", err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry os.DirEntry) bool { return entry.Name() == ".git" })
	args := []string{"-RPp"}
	for _, entry := range entries {
		args = append(args, filepath.Join(l.dir, entry.Name()))
	}
	return saved, proc.Run(ctx, exec.Command("cp", append(args, saved)...))
}

// claim calls create with base.1.saved, base.2.saved and so on, until one does not exist already.
func claim(base string, create func(name string) error) (string, error) {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%d.saved", base, n)
		if err := create(name); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}
