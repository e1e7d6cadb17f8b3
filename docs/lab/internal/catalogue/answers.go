package catalogue

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
)

// ErrNoSolutions is what the students' archive gives for any solution.
var ErrNoSolutions = errors.New("this copy of the course comes without the solutions; make hint still works")

// hunkHeader also takes in the names of the files, which come before the first hunk.
var hunkHeader = regexp.MustCompile(`(?m)(\A(?s:.*?))?^@@ .*\n`)

// Solution returns our exercise.go. A hunt's is its starter with a patch applied.
func (e Exercise) Solution() (string, error) {
	if text, err := e.Read(SolutionFile); !errors.Is(err, fs.ErrNotExist) {
		return text, err
	}
	patch, err := e.Read(PatchFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", ErrNoSolutions
	} else if err != nil {
		return "", err
	}
	text, err := e.Read(StarterFile)
	if err != nil {
		return "", err
	}
	for _, hunk := range hunkHeader.Split(patch, -1)[1:] {
		if text, err = apply(text, hunk); err != nil {
			return "", fmt.Errorf("%s: %w", e.Path(PatchFile), err)
		}
	}
	return text, nil
}

// apply makes the change that one hunk of a diff describes. It finds the place
// by the old text, which must occur once, and not by line numbers.
func apply(text, hunk string) (string, error) {
	var before, after []string
	for line := range strings.Lines(hunk) {
		mark, rest := line[0], strings.TrimSuffix(line[1:], "\n")
		if mark != '+' {
			before = append(before, rest)
		}
		if mark != '-' {
			after = append(after, rest)
		}
	}
	old := strings.Join(before, "\n")
	if n := strings.Count(text, old); n != 1 {
		return "", fmt.Errorf("%q must occur once, and not %d times", old, n)
	}
	return strings.Replace(text, old, strings.Join(after, "\n"), 1), nil
}

// A WrongAnswer is a solution with a plausible mistake made in it.
type WrongAnswer struct {
	Mistake string
	Files   map[string]string
}

// WrongAnswers reads paragraphs of the form "# mistake", "-old text", "+new text",
// and makes each mistake in the one file of the solution that has the old text.
func WrongAnswers(file string, solution map[string]string) ([]WrongAnswer, error) {
	text, err := course.ReadText(file)
	if err != nil {
		return nil, err
	}
	const between = "\x00"
	names := slices.Sorted(maps.Keys(solution))
	var texts []string
	for _, name := range names {
		texts = append(texts, solution[name])
	}
	var answers []WrongAnswer
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		mistake, hunk, _ := strings.Cut(strings.TrimPrefix(paragraph, "# "), "\n")
		changed, err := apply(strings.Join(texts, between), hunk)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		answer := WrongAnswer{mistake, map[string]string{}}
		for i, source := range strings.Split(changed, between) {
			answer.Files[names[i]] = source
		}
		answers = append(answers, answer)
	}
	return answers, nil
}
