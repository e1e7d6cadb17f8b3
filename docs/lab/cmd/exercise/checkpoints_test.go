package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/verdict"
)

var (
	checkpointInPlan = regexp.MustCompile(`(?m)^\| [\d:]+ \| \*\*Checkpoint ([A-Z])\*\*`)
	checkpointRow    = regexp.MustCompile(`(?m)^\| ([A-Z]) \| (\d+) \| "(.+)" \|$`)
)

// A checkpoint that untouched code passes, or that is skipped where there is no
// real Linux to watch, tells an instructor nothing.
func TestEachWorkshopCheckpointFailsOnTheCodeThatLearnersStartFrom(t *testing.T) {
	t.Parallel()
	root, err := course.Root()
	steptest.Must(t, err)
	plans, err := os.ReadFile(filepath.Join(root, "docs/workshop/plans.md"))
	steptest.Must(t, err)

	var letters []string
	for _, row := range checkpointRow.FindAllStringSubmatch(string(plans), -1) {
		letters = append(letters, row[1])
		stage, err := strconv.Atoi(row[2])
		steptest.Must(t, err)
		for _, kernel := range []string{"real", "model"} {
			t.Run(fmt.Sprint(row[1], " on the ", kernel, " kernel"), func(t *testing.T) {
				t.Parallel()
				failsBefore(t, stage, row[3], kernel == "model")
			})
		}
	}
	used := checkpointInPlan.FindAllStringSubmatch(string(plans), -1)
	if len(used) == 0 {
		t.Error("the plans have no checkpoints")
	}
	for _, m := range used {
		if !slices.Contains(letters, m[1]) {
			t.Errorf("checkpoint %s has no row with its stage and its check", m[1])
		}
	}
}

// failsBefore runs a stage's checks on our answer to the stage before.
func failsBefore(t *testing.T, stage int, check string, onModel bool) {
	t.Helper()
	f, l := ownLoop(t)
	l.model = onModel
	f.expect(true, l.args("new"))
	f.ours(l, stage-1)
	all, err := l.stages()
	steptest.Must(t, err)
	l.checks = filepath.Join(course.Bin(l.root), "stages.test") // ownLoop has built it
	for r, err := range test(t.Context(), l, all[stage-1:stage]) {
		steptest.Must(t, err)
		if !slices.Contains(r.Facts, verdict.Fact{Name: check, Status: verdict.Fails}) {
			t.Errorf("the answer to stage %d should fail %q, but gave %v %q",
				stage-1, check, r.Facts, slices.Concat(r.Reasons, r.Output))
		}
	}
}
