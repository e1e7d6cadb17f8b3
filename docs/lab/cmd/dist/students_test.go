package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/course"
)

func TestTheStudentsCopyKeepsHintsAndLosesAnswersAndNotes(t *testing.T) {
	const hint = "<details>\n<summary>Hint 1</summary>\n\nLook.\n\n</details>\n"
	stage, want := t.TempDir(), map[string]string{}
	for file, text := range map[string][2]string{ // before and after
		"docs/answers/exercises/a/HINTS.md":       {hint + "\n<details>\n<summary>Why it is right</summary>\n\nSo.\n\n</details>\n", hint},
		"docs/answers/exercises/a/starter.txt":    {"starter", "starter"},
		"docs/answers/exercises/a/solution.patch": {"answer", ""},
		"docs/answers/exercises/a/wrong.txt":      {"nearly", ""},
		"docs/answers/myloop/main.go":             {"answer", "package main\n"},
		"docs/answers/myloop/source/loop.go.txt":  {"//@ 1-\npackage main\n//@\n", ""},
		"docs/answers/myloop/source/main.go.txt":  {"package main\n\nvar a = flag.Bool(\"loud\") //@ 1-\n", "package main\n"},
		"docs/workshop/guide.md":                  {"# Guide\n", ""},
		"docs/workshop/slides/a.md": {
			"<!-- _class: title -->\n# A\n<!-- Say:\nit is 4. -->\n<!-- listing: go.mod -->\n",
			"<!-- _class: title -->\n# A\n<!-- listing: go.mod -->\n",
		},
		"docs/a.md": {
			"[Guide](workshop/guide.md#x), [me](a.md), `-loud`\n<!-- listing: docs/answers/myloop/main.go -->\n",
			"Guide (not in the students' copy), [me](a.md), `-loud`\n<!-- sketch -->\n\n<!-- unchecked: -loud -->\n",
		},
	} {
		if err := course.WriteFile(filepath.Join(stage, file), []byte(text[0])); err != nil {
			t.Fatal(err)
		} else if text[1] != "" {
			want[file] = text[1]
		}
	}
	if err := withhold(stage); err != nil {
		t.Fatal(err)
	}
	got, repo := map[string]string{}, os.DirFS(stage)
	err := fs.WalkDir(repo, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got[file] = string(must(fs.ReadFile(repo, file)))
		}
		return err
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
