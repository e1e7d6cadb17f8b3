package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestDeckKeepsItsNotesAndLosesItsDirectives(t *testing.T) {
	const deck = "docs/workshop/slides/a.md"
	repo := fstest.MapFS{
		deck: {Data: []byte("# One: \"two\"\n\n<!-- sketch -->\n\n<!-- sketch it on the board -->\n\n" +
			"![x](../../img/x.svg) [read](../../03-select.md#why)\n")},
		"docs/img/x.svg": {Data: []byte("<svg/>")},
	}
	site := t.TempDir()
	got, err := prepare(repo, deck, site)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`title: "One: “two”"`, "on the board", "](../img/x.svg)", "](../03-select.html#why)"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if strings.Contains(got, "<!-- sketch -->") {
		t.Error("the directive would become a note")
	}
	if isMissing(filepath.Join(site, "img/x.svg")) {
		t.Error("the picture was not copied")
	}
}

func TestWithoutNodeTheOldSlidesStayAndTheRemedyIsGiven(t *testing.T) {
	t.Setenv("PATH", "")
	out := t.TempDir()
	err := convert(t.Context(), nil, out)
	if err == nil || !strings.Contains(err.Error(), "needs Node") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(out); err != nil {
		t.Error(err)
	}
}
