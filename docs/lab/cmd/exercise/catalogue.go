package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"eventloop/docs/lab/internal/course"
)

const manual = "docs/exercises.md"

// The files of an exercise: two in the learner's folder, and the rest among the answers.
const (
	taskFile   = "README.md"
	answerFile = "exercise.go"

	hintsFile    = "HINTS.md"
	starterFile  = "starter.txt"
	solutionFile = "solution.go"
	patchFile    = "solution.patch" // a hunt has this in place of solutionFile
	wrongFile    = "wrong.txt"
)

type exercise struct {
	name, kind, minutes string
	step                course.Step
	root                string
}

// dir is relative to the root.
func (e exercise) dir() string { return path.Join(e.step.Dir, "exercises", e.name) }

func (e exercise) path(file string) string {
	switch file {
	case hintsFile, starterFile, solutionFile, patchFile, wrongFile:
		return filepath.Join(e.root, course.AnswersDir, "exercises", e.name, file)
	}
	return filepath.Join(e.root, e.dir(), file)
}

func (e exercise) read(file string) (string, error) {
	text, err := os.ReadFile(e.path(file))
	return string(text), err
}

// missing says what to do if the learner's file has gone, and is otherwise nil.
func (e exercise) missing() error {
	if _, err := os.Stat(e.path(answerFile)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s/%s is missing; restore the starter with: make reset NAME=%s", e.dir(), answerFile, e.name)
	}
	return nil
}

// row matches the name, step, kind and minutes in the manual's table.
var row = regexp.MustCompile(`(?m)^\| \[([a-z-]+)\]\(\S+\) \| (\d+) \| ([^|]+) \| (\d+) \|`)

// load reads the exercises, in order, from the manual: there is no second
// list to fall out of step with it.
func load(root string) ([]exercise, error) {
	text, err := os.ReadFile(filepath.Join(root, manual))
	if err != nil {
		return nil, err
	}
	var all []exercise
	for _, cells := range row.FindAllStringSubmatch(string(text), -1) {
		step, err := course.ParseStep(cells[2])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", manual, err)
		}
		all = append(all, exercise{name: cells[1], kind: cells[3], minutes: cells[4], step: step, root: root})
	}
	return all, nil
}

// choose returns the named exercise, or else those of a step and, if onwards,
// of the steps after it. It returns at least one.
func choose(all []exercise, name, step string, onwards bool) ([]exercise, error) {
	chosen := all
	if step != "" {
		s, err := course.ParseStep(step)
		if err != nil {
			return nil, err
		}
		chosen = slices.DeleteFunc(slices.Clone(all), func(e exercise) bool {
			return e.step.Number < s.Number || e.step.Number > s.Number && !onwards
		})
	}
	if name != "" {
		return find(all, name)
	} else if len(chosen) == 0 {
		return nil, fmt.Errorf("%s lists no such exercises", manual)
	}
	return chosen, nil
}

// find takes a name in any case, with spaces or underscores, or as its folder.
func find(all []exercise, typed string) ([]exercise, error) {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(typed), "_", " "))
	name := path.Base(strings.Join(words, "-"))
	var names, near []string
	for _, e := range all {
		if e.name == name {
			return []exercise{e}, nil
		}
		names = append(names, e.name)
		if strings.Contains(e.name, name) || levenshtein.ComputeDistance(e.name, name) <= 3 {
			near = append(near, e.name)
		}
	}
	if len(near) > 0 {
		return nil, fmt.Errorf("there is no exercise %q; did you mean %s?", typed, strings.Join(near, " or "))
	}
	return nil, fmt.Errorf("there is no exercise %q; choose from %s", typed, strings.Join(names, ", "))
}

// packages names the exercises for the go command.
func packages(list []exercise) (dirs []string) {
	for _, e := range list {
		dirs = append(dirs, "./"+e.dir())
	}
	return dirs
}
