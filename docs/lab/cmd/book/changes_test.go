package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"eventloop/docs/lab/internal/course"
)

func TestTheBookAndMakeDiffListTheSameNewFiles(t *testing.T) {
	root, err := course.Root()
	if err != nil {
		t.Fatal(err)
	}
	lesson := map[int]string{2: "echo/echo.go", 5: "fileevent/fileevent.go", 6: "timeevent/timeevent.go", 7: "ae/ae.go"}
	for _, step := range course.Steps[1:] {
		inBook, err := addedFiles(os.DirFS(root), step)
		if err != nil {
			t.Fatal(err)
		}
		if file, adds := lesson[step.Number]; adds && !slices.Contains(inBook, step.Dir+"/"+file) || !adds && len(inBook) > 0 {
			t.Errorf("step %s is said to add %q", step.ID(), inBook)
		}
		out, err := exec.CommandContext(t.Context(), "make", "-C", root, "diff", fmt.Sprint("STEP=", step.Number)).Output()
		if err != nil {
			t.Fatal(err)
		}
		var inTerminal []string
		for _, m := range regexp.MustCompile(`(?m)^ *\d+ lines  (.*)$`).FindAllStringSubmatch(string(out), -1) {
			inTerminal = append(inTerminal, m[1])
		}
		if diff := cmp.Diff(inBook, inTerminal, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("step %s (-book +make diff):\n%s", step.ID(), diff)
		}
	}
}
