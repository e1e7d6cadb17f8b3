package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// An overlay gives files other contents for one go command, and leaves the
// real ones alone. Its keys are absolute paths.
type overlay map[string]string

// flag writes the overlay in scratch, and returns the go command's flag for it.
func (o overlay) flag(scratch string) (string, error) {
	replace := map[string]string{}
	for file, text := range o {
		replace[file] = filepath.Join(scratch, fmt.Sprint(len(replace), ".go"))
		if err := os.WriteFile(replace[file], []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	file := filepath.Join(scratch, "overlay.json")
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	return "-overlay=" + file, errors.Join(err, os.WriteFile(file, text, 0o644))
}

var errNoSolutions = errors.New("this copy of the course comes without the solutions; make hint still works")

// hunkHeader also takes in the names of the files, which come before the first hunk.
var hunkHeader = regexp.MustCompile(`(?m)(\A(?s:.*?))?^@@ .*\n`)

// solution returns our exercise.go. A hunt's is its starter with a patch applied.
func (e exercise) solution() (string, error) {
	if text, err := e.read(solutionFile); !errors.Is(err, fs.ErrNotExist) {
		return text, err
	}
	patch, err := e.read(patchFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errNoSolutions
	} else if err != nil {
		return "", err
	}
	text, err := e.read(starterFile)
	if err != nil {
		return "", err
	}
	for _, hunk := range hunkHeader.Split(patch, -1)[1:] {
		if text, err = apply(text, hunk); err != nil {
			return "", fmt.Errorf("%s: %w", e.path(patchFile), err)
		}
	}
	return text, nil
}

func solutions(list []exercise) (overlay, error) {
	solved := overlay{}
	for _, e := range list {
		text, err := e.solution()
		if err != nil {
			return nil, err
		}
		solved[e.path(answerFile)] = text
	}
	return solved, nil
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

// A wrongAnswer is the solution with a plausible mistake made in it.
type wrongAnswer struct{ mistake, source string }

// wrongAnswers reads paragraphs of the form "# mistake", "-old text", "+new text".
func (e exercise) wrongAnswers() ([]wrongAnswer, error) {
	solution, err1 := e.solution()
	text, err2 := e.read(wrongFile)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	var answers []wrongAnswer
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		mistake, hunk, _ := strings.Cut(strings.TrimPrefix(paragraph, "# "), "\n")
		source, err := apply(solution, hunk)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.path(wrongFile), err)
		}
		answers = append(answers, wrongAnswer{mistake, source})
	}
	return answers, nil
}
