package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
)

var (
	// Whatever else lies at the top of the repository is its owner's business.
	topLevel = strings.Fields(`step0[1-7]-* docs Makefile README.md CHANGELOG.md LICENSE go.mod go.sum
		.ci .devcontainer .github .gitattributes .gitignore .golangci.yml`)
	// Further down: hidden and built things, editors' litter, learners' saved work.
	litter = strings.Fields(`.* _site _dist _out node_modules vendor *.saved *.test *.prof *.rdb *.orig *~`)
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // the patterns are well formed
		return ok
	})
}

func ships(file string) bool {
	if path.Dir(file) == "." {
		return file == "." || matchesAny(topLevel, file)
	}
	return !matchesAny(litter, path.Base(file))
}

// copySource does not ask git, so an unpacked archive can be packed again.
func copySource(repo fs.FS, stage string) error {
	return fs.WalkDir(repo, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !ships(file):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !ships(file):
			return nil
		}
		content, err := pristine(repo, file)
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if isExecutable(info) && bytes.IndexByte(content, 0) >= 0 {
			return nil // left by a go build
		}
		copied := filepath.Join(stage, file)
		return errors.Join(course.WriteFile(copied, content), os.Chmod(copied, modeOf(info)))
	})
}

// pristine gives each exercise its starter: instructors do the exercises too.
func pristine(repo fs.FS, file string) ([]byte, error) {
	if ok, _ := path.Match("step*/exercises/*/exercise.go", file); ok {
		file = path.Join(course.AnswersDir, "exercises", path.Base(path.Dir(file)), "starter.txt")
	}
	return fs.ReadFile(repo, file)
}

func isExecutable(info fs.FileInfo) bool { return info.Mode()&0o100 != 0 }

func modeOf(info fs.FileInfo) fs.FileMode {
	if isExecutable(info) {
		return 0o755
	}
	return 0o644
}

// writeArchive leaves out the owner's name and umask, and replaces an earlier
// archive only with a whole one.
func writeArchive(ctx context.Context, stage fs.FS, archive string) error {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipped)
	err := fs.WalkDir(stage, ".", func(file string, entry fs.DirEntry, err error) error {
		if err = errors.Join(err, ctx.Err()); err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, err := fs.ReadFile(stage, file)
		if err != nil {
			return err
		}
		header := tar.Header{
			Name: path.Join(folder, file), Size: int64(len(content)), Mode: int64(modeOf(info)), ModTime: info.ModTime(),
		}
		if err := files.WriteHeader(&header); err != nil {
			return err
		}
		_, err = files.Write(content)
		return err
	})
	if err := errors.Join(err, files.Close(), zipped.Close()); err != nil {
		return err
	}
	if err := course.WriteFile(archive+".part", packed.Bytes()); err != nil {
		return err
	}
	return os.Rename(archive+".part", archive)
}
