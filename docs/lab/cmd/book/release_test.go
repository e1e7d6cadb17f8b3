//go:build release

package main

import (
	"os"
	"path/filepath"
	"testing"

	"eventloop/docs/lab/internal/course"
)

func TestEveryLinkInTheRealBookWorksOffline(t *testing.T) {
	root, err := course.Root()
	if err != nil {
		t.Fatal(err)
	}
	if err := build(t.Context(), root, nil); err != nil {
		t.Fatal(err)
	}
	checkLinks(t, os.DirFS(filepath.Join(root, course.SiteDir)))
}
