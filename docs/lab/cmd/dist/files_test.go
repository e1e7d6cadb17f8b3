package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestArchiveHoldsTheCourseAndNobodysWork(t *testing.T) {
	const exercise = "step03-select/exercises/a/"
	repo := fstest.MapFS{
		"Makefile":                             {Data: []byte("all:"), Mode: 0o600},
		".ci/run":                              {Data: []byte("#!/bin/sh"), Mode: 0o700},
		exercise + "exercise.go":               {Data: []byte("my answer")},
		"docs/answers/exercises/a/starter.txt": {Data: []byte("starter")},
		"step03-select/step03-select":          {Data: []byte("\x7fELF\x00"), Mode: 0o755},
	}
	for _, file := range []string{
		exercise + "exercise.go.1.saved", ".git/config", ".bin/book", ".env", "notes.txt", "go.work", "vendor/x.go",
		"docs/_site/old.html", "docs/_dist/old.tar.gz", "docs/_out/trace", "docs/lab/node_modules/x.js", "docs/.DS_Store",
	} {
		repo[file] = &fstest.MapFile{}
	}
	stage, archive := t.TempDir(), filepath.Join(t.TempDir(), "a.tar.gz")
	if err := errors.Join(copySource(repo, stage), writeArchive(t.Context(), os.DirFS(stage), archive)); err != nil {
		t.Fatal(err)
	}

	packed := must(os.Open(archive))
	defer packed.Close()
	files := tar.NewReader(must(gzip.NewReader(packed)))
	var got []string
	for header, err := files.Next(); err == nil; header, err = files.Next() {
		got = append(got, fmt.Sprintf("%s %o %s", header.Name, header.Mode, must(io.ReadAll(files))))
	}
	want := []string{
		folder + "/.ci/run 755 #!/bin/sh",
		folder + "/Makefile 644 all:",
		folder + "/docs/answers/exercises/a/starter.txt 644 starter",
		folder + "/" + exercise + "exercise.go 644 starter",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
