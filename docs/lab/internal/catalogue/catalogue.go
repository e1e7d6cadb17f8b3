// Package catalogue lists the exercises, and reads their tasks, starters and answers.
package catalogue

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

// Manual is the page whose table lists the exercises.
const Manual = "docs/exercises.md"

// The files of an exercise: two in the learner's folder, and the rest among the answers.
const (
	TaskFile   = "README.md"
	AnswerFile = "exercise.go"

	HintsFile    = "HINTS.md"
	StarterFile  = "starter.txt"
	SolutionFile = "solution.go"
	PatchFile    = "solution.patch" // a hunt has this in place of SolutionFile
	WrongFile    = "wrong.txt"
)

// An Exercise is one row of the manual's table.
type Exercise struct {
	Name, Kind, Minutes string
	Step                course.Step
	root                string
}

// Dir is the learner's folder, from the top of the course.
func (e Exercise) Dir() string { return path.Join(e.Step.Dir, "exercises", e.Name) }

// Path says where one of the files named above is, or any other in the learner's folder.
func (e Exercise) Path(file string) string {
	switch file {
	case HintsFile, StarterFile, SolutionFile, PatchFile, WrongFile:
		return filepath.Join(e.root, course.AnswersDir, "exercises", e.Name, file)
	}
	return filepath.Join(e.root, e.Dir(), file)
}

// Read returns the text of the file at Path.
func (e Exercise) Read(file string) (string, error) { return course.ReadText(e.Path(file)) }

// Missing says what to do if the learner's file has gone, and is otherwise nil.
func (e Exercise) Missing() error {
	if _, err := os.Stat(e.Path(AnswerFile)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s/%s is missing; restore the starter with: make reset NAME=%s", e.Dir(), AnswerFile, e.Name)
	}
	return nil
}

// row matches the name, step, kind and minutes in the manual's table.
var row = regexp.MustCompile(`(?m)^\| \[([a-z-]+)\]\(\S+\) \| (\d+) \| ([^|]+) \| (\d+) \|`)

// Load reads the exercises, in order, from the manual: there is no second
// list to fall out of step with it.
func Load(root string) ([]Exercise, error) {
	text, err := os.ReadFile(filepath.Join(root, Manual))
	if err != nil {
		return nil, err
	}
	var all []Exercise
	for _, cells := range row.FindAllStringSubmatch(string(text), -1) {
		step, err := course.ParseStep(cells[2])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Manual, err)
		}
		all = append(all, Exercise{Name: cells[1], Kind: cells[3], Minutes: cells[4], Step: step, root: root})
	}
	return all, nil
}

// Choose returns the named exercise, or else those of a step and, if onwards,
// of the steps after it. It returns at least one.
func Choose(all []Exercise, name, step string, onwards bool) ([]Exercise, error) {
	chosen := all
	if step != "" {
		s, err := course.ParseStep(step)
		if err != nil {
			return nil, err
		}
		chosen = slices.DeleteFunc(slices.Clone(all), func(e Exercise) bool {
			return e.Step.Number < s.Number || e.Step.Number > s.Number && !onwards
		})
	}
	if name != "" {
		return Find(all, name)
	} else if len(chosen) == 0 {
		return nil, fmt.Errorf("%s lists no such exercises", Manual)
	}
	return chosen, nil
}

// Find takes a name in any case, with spaces or underscores, or as its folder.
func Find(all []Exercise, typed string) ([]Exercise, error) {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(typed), "_", " "))
	name := path.Base(strings.Join(words, "-"))
	var names, near []string
	for _, e := range all {
		if e.Name == name {
			return []Exercise{e}, nil
		}
		names = append(names, e.Name)
		if strings.Contains(e.Name, name) || levenshtein.ComputeDistance(e.Name, name) <= 3 {
			near = append(near, e.Name)
		}
	}
	if len(near) > 0 {
		return nil, fmt.Errorf("there is no exercise %q; did you mean %s?", typed, strings.Join(near, " or "))
	}
	return nil, fmt.Errorf("there is no exercise %q; choose from %s", typed, strings.Join(names, ", "))
}
