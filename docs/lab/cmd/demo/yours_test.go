//go:build release

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/stages"
)

// answerAt builds our loop as of the end of a stage.
func answerAt(t *testing.T, root string, stage int) string {
	t.Helper()
	if !course.HasAnswers(root) {
		t.Skip("skipped: this copy of the course has no answers")
	}
	files, err := stages.Files(root, stage)
	steptest.Must(t, err)
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		steptest.Must(t, err)
		files[name] = string(text)
	}
	for name, text := range files {
		steptest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	program, _, err := proc.BuildLearner(t.Context(), dir, "", dir)
	steptest.Must(t, err)
	return program
}

func TestALoopHitsEachWallUntilTheStageThatTheDemoNames(t *testing.T) {
	root, err := course.Root()
	steptest.Must(t, err)
	var all sync.WaitGroup // they mostly wait
	defer all.Wait()
	for i, attempt := range attempts {
		before, after := fmt.Sprintf("hits this wall. Stage %d", attempt.stage), "is past this wall"
		switch i + 1 {
		case 4:
			before, after = "nothing to measure", "nothing to measure"
		case 7:
			before = "no slow job"
		}
		all.Go(func() {
			t.Run(course.Steps[i].Dir, func(t *testing.T) {
				for stage, want := range map[int]string{attempt.stage - 1: before, attempt.stage: after} {
					var out strings.Builder
					d := &demo{out: &out, root: root, bin: t.TempDir(), second: time.Second / 4}
					d.learner.program, d.learner.name = answerAt(t, root, stage), "mine"
					err := d.show(t.Context(), course.Steps[i])
					if err != nil || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
						t.Errorf("after stage %d, want %q; got %v and\n%s", stage, want, err, &out)
					}
				}
			})
		})
	}
}
