package stages

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
)

const root = "../../../.."

var update = flag.Bool("update", false, "write the finished program from its source")

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, file))
	steptest.Must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// answers returns the stages, and the files at each from 0 on.
func answers(t *testing.T) (all []Stage, files []map[string]string) {
	t.Helper()
	all, err := List(root)
	steptest.Must(t, err)
	for n := range len(all) + 1 {
		snapshot, err := Files(root, n)
		steptest.Must(t, err)
		files = append(files, snapshot)
	}
	if cmp.Equal(files[0], files[len(all)]) {
		t.Skip("skipped: this copy of the course has no answers")
	}
	return all, files
}

func TestMarksChooseTheLinesOfAStage(t *testing.T) {
	const marked = "//@ 1-\r\npackage p\r\n\r\nimport \"os\"\r\n\r\n" +
		"//@ 2-3\r\nvar a = os.Args //@ 3\r\n//@\r\nvar b int //@ 4-\r\n//@\r\n"
	for n, want := range []string{
		"", "package p\n", "package p\n",
		"package p\n\nimport \"os\"\n\nvar a = os.Args\n", "package p\n\nvar b int\n", "package p\n\nvar b int\n",
	} {
		got, err := asOf(marked, n)
		steptest.Must(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("stage %d (-want +got):\n%s", n, diff)
		}
	}
}

func TestABadMarkIsRefused(t *testing.T) {
	for _, marked := range []string{"//@ 1\npackage p\n", "package p\n//@\n", "package p //@ one\n"} {
		if _, err := asOf(marked, 1); err == nil {
			t.Errorf("no error for %q", marked)
		}
	}
}

func TestTheFinishedProgramIsTheLastStage(t *testing.T) {
	all, files := answers(t)
	if *update {
		for name, text := range files[len(all)] {
			steptest.Must(t, os.WriteFile(filepath.Join(root, AnswerDir, name), []byte(text), 0o666))
		}
	}
	paths, err := filepath.Glob(filepath.Join(root, AnswerDir, "*.go"))
	steptest.Must(t, err)
	finished := map[string]string{}
	for _, path := range paths {
		finished[filepath.Base(path)] = read(t, AnswerDir+"/"+filepath.Base(path))
	}
	if diff := cmp.Diff(files[len(all)], finished); diff != "" {
		t.Errorf("edit %s, then run this test with -update (-source +finished):\n%s", SourceDir, diff)
	}
}
