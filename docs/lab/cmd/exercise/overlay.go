package main

import (
	"fmt"
	"go/build"
	"runtime"
	"strings"

	model "eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/proc"
)

const modelEnv = model.Env

type overlay = proc.Overlay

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

// runsOn reports whether an exercise's checks are built for a system.
func runsOn(e catalogue.Exercise, goos string) bool {
	context := build.Default
	context.GOOS, context.BuildTags = goos, []string{"exercise"}
	matches, err := context.MatchFile(e.Path("."), "check_test.go")
	return matches || err != nil // go test says what is wrong
}

// modelFor returns "" if the exercise is to run on the real kernel.
func (t tool) modelFor(e catalogue.Exercise) (system string) {
	if t.model || !runsOn(e, runtime.GOOS) {
		return "linux"
	}
	return ""
}

// modelSystem returns "" if the loop is to run on the real kernel.
func (l loop) modelSystem(goos string) string {
	if l.cmd != "" {
		return ""
	}
	return proc.ModelSystem(l.top(), goos, l.model)
}

func parseKernel(typed string) (isModel bool, _ error) {
	switch strings.ToLower(strings.TrimSpace(typed)) {
	case "model":
		return true, nil
	case "", "real":
		return false, nil
	}
	return false, fmt.Errorf("KERNEL is model or real, not %q", typed)
}
