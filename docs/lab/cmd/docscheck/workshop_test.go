package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"eventloop/docs/kit/steptest"
)

func TestAPlanCitesOnlySlidesAndChecksThatExist(t *testing.T) {
	const (
		deck = "---\ntitle: x\n---\n\n# One\n\n```text\na\n\n---\n\nb\n```\n\n---\n\n## Write echo-loop\n\n---\n\nRun make demo.\n"
		plan = "| Slides | Demo | Exercise | Stage |\n|---|---|---|---|\n| [01](slides/01-a.md): "
		tick = "| Checkpoint | Learners pass |\n|---|---|\n| A | "
	)
	for page, complaint := range map[string]string{
		plan + "1–2 | | echo-loop | |":                      "",
		plan + "1, 3 | Wall | | |":                          "",
		plan + "1, 3–4 | | | |":                             "plans.md:3: 01-a.md has slides 1 to 3, so no 3–4",
		plan + "1–3 | | echo-loop | |":                      `should end on the slide of 01-a.md that says "echo-loop"`,
		plan + "1–3 | | | 4 |":                              `that says "make stage"`,
		plan + "1–2 | Two clients; wall | | |":              "has the wall",
		"Cut deck 01, slides 2 and 3.":                      "",
		"Cut deck 01, slides 2 and 4.":                      "so no 4",
		"Show slide 4 of deck 01.":                          "so no 4",
		"Show deck 02, slide 1.":                            "no deck 02",
		"[Slides](slides/01-a.md)\n\nA demo (slide 9).":     "so no 9",
		"[Slides](slides/01-a.md)\n\n# Next\n\nSlide 9.":    "",
		tick + `"a client's line comes back" |`:             "",
		tick + `"a client's line comes back", and "no" |`:   `no check is called "no"`,
		tick + `"a phrase in the lesson, not in a check" |`: "no check is called",
	} {
		root := t.TempDir()
		steptest.Must(t, os.CopyFS(root, os.DirFS("testdata/repo")))
		steptest.Must(t, os.CopyFS(filepath.Join(root, "docs"), fstest.MapFS{
			"workshop/plans.md":       {Data: []byte(page + "\n")},
			"workshop/slides/01-a.md": {Data: []byte(deck)},
			"kit/checks.go":           {Data: []byte(`var name = "a client's line comes back"`)},
			"lab/other.go":            {Data: []byte(`var name = "a phrase in the lesson, not in a check"`)},
		}))
		var out strings.Builder
		err := run(t.Context(), root, options{}, &out)
		if (err != nil) != (complaint != "") || !strings.Contains(out.String(), complaint) {
			t.Errorf("%s\nwant complaint %q, got %v:\n%s", page, complaint, err, &out)
		}
	}
}
