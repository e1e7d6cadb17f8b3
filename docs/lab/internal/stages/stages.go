// Package stages lists the stages of the learner's own loop, and derives our
// answer to each from one source.
package stages

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
)

// Where things are, from the top of the repository.
const (
	Dir       = "docs/stages" // the tasks, and the checks as a Go test package
	Manual    = Dir + "/README.md"
	AnswerDir = "docs/answers/myloop" // the finished program, written from SourceDir
	SourceDir = AnswerDir + "/source"
	adviceDir = "docs/answers/stages"
)

// A Stage is one row of the manual's table. Its paths are from the top of the repository.
type Stage struct {
	Number, Chapter, Minutes int
	Title                    string
	Task, Hints, Wrong       string
}

var row = regexp.MustCompile(`(?m)^\| (\d+) \| \[(.+)\]\((\S+)\) \| (\d+) \| (\d+) \|`)

// List returns the stages in order: stage n is at index n-1.
func List(root string) ([]Stage, error) {
	text, err := os.ReadFile(filepath.Join(root, Manual))
	if err != nil {
		return nil, err
	}
	var all []Stage
	for i, cells := range row.FindAllStringSubmatch(string(text), -1) {
		s := Stage{
			Number: number(cells[1]), Title: cells[2], Chapter: number(cells[4]), Minutes: number(cells[5]),
			Task:  path.Join(Dir, cells[3]),
			Hints: fmt.Sprintf("%s/%02d.md", adviceDir, i+1),
			Wrong: fmt.Sprintf("%s/%02d.wrong.txt", adviceDir, i+1),
		}
		if s.Number != i+1 {
			return nil, fmt.Errorf("%s: stage %d is in row %d", Manual, s.Number, i+1)
		}
		all = append(all, s)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s lists no stages", Manual)
	}
	return all, nil
}

// number reads digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
