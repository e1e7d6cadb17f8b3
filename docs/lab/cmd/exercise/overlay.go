package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"eventloop/docs/lab/internal/catalogue"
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

func solutions(list []catalogue.Exercise) (overlay, error) {
	solved := overlay{}
	for _, e := range list {
		text, err := e.Solution()
		if err != nil {
			return nil, err
		}
		solved[e.Path(catalogue.AnswerFile)] = text
	}
	return solved, nil
}
