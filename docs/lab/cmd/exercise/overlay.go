package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	model "eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
)

const modelEnv = model.Env

// An overlay gives files other contents for one go command, and leaves the
// real ones alone. Its keys are absolute paths.
type overlay map[string]string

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

// write puts the contents in a new folder under scratch, and returns where each
// file's are, and the go command's flag for them.
func (o overlay) write(scratch string) (replace map[string]string, flag string, _ error) {
	dir, err := os.MkdirTemp(scratch, "overlay")
	if err != nil {
		return nil, "", err
	}
	replace = map[string]string{}
	for file, text := range o {
		replace[file] = filepath.Join(dir, fmt.Sprint(len(replace), "-", filepath.Base(file)))
		err = errors.Join(err, os.WriteFile(replace[file], []byte(text), 0o644))
	}
	file := filepath.Join(dir, "overlay.json")
	text, _ := json.Marshal(struct{ Replace map[string]string }{replace}) // strings always encode
	return replace, "-overlay=" + file, errors.Join(err, os.WriteFile(file, text, 0o644))
}

// A refusal is the model kernel's complaint about the learner's code, such as a call that it lacks.
type refusal struct{ error }

// overlayFlag returns the flag for building dir with these files in place. If
// system is not "", it is built for the model kernel, with that system's files.
func (t tool) overlayFlag(scratch, dir string, files overlay, system string) (string, error) {
	replace, flag, err := files.write(scratch)
	if err != nil || system == "" {
		return flag, err
	}
	merged, err := model.Build(model.Options{
		Root: t.root, Dirs: []string{dir}, Base: replace, System: system, Out: filepath.Join(course.Bin(t.root), "model"),
	})
	if err != nil {
		return "", refusal{err}
	}
	return "-overlay=" + merged.Path, nil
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

// modelSystem returns "" if the loop is to run on the real kernel. One that
// waits only with another system's calls gets the model without asking.
func (l loop) modelSystem(goos string) string {
	var epoll, kqueue bool
	if l.cmd == "" {
		walkSources(l.dir, func(_ string, text []byte) {
			epoll = epoll || bytes.Contains(text, []byte(".EpollWait("))
			kqueue = kqueue || bytes.Contains(text, []byte(".Kevent("))
		})
	}
	switch {
	case kqueue && !epoll && (l.model || goos == "linux"):
		return "darwin"
	case l.model, epoll && !kqueue && goos != "linux":
		return "linux"
	}
	return ""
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
