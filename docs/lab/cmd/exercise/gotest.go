package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/proc"
)

type status string

const (
	passes  status = "passes"
	skipped status = "skipped"
	fails   status = "to do"
	broken  status = "does not compile"
)

// A fact is one check of an exercise.
type fact struct {
	name   string
	status status
}

type result struct {
	exercise
	status status // empty until the checks have ended
	facts  []fact
	output []string // what was printed, less go test's own lines
}

func (r *result) finished() bool { return r.status == passes || r.status == skipped }

// An event is one line of go test -json.
type event struct {
	Action, Package, ImportPath, Test, Output, FailedBuild string
}

// test runs the checks in one go test, so that packages are loaded and built
// once and passes come from Go's cache. It yields the results in order, as
// they come. When the caller stops, so does every process that it started.
func (t tool) test(ctx context.Context, list []exercise, answers overlay, flags ...string) iter.Seq2[*result, error] {
	return func(yield func(*result, error) bool) {
		if err := t.stream(ctx, list, answers, flags, func(r *result) bool { return yield(r, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func (t tool) stream(ctx context.Context, list []exercise, answers overlay, flags []string, yield func(*result) bool) error {
	// A go command that is stopped does not tidy up after itself.
	scratch, err := os.MkdirTemp("", "exercise")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	replace, err := answers.flag(scratch)
	if err != nil {
		return err
	}
	args := append([]string{"test", "-json", "-tags=exercise", replace, "-vet=off", "-timeout=2m"}, flags...)
	var waiting []*result
	for _, e := range list {
		args = append(args, "./"+e.dir())
		waiting = append(waiting, &result{exercise: e})
	}
	reader, writer := io.Pipe()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stdout, cmd.Env = t.root, writer, append(os.Environ(), "GOTMPDIR="+scratch)
	p, err := proc.Spawn(ctx, cmd)
	if err != nil {
		return err
	}
	defer p.Stop()
	defer reader.Close()
	go func() { writer.CloseWithError(p.Wait()) }()

	builds := map[string][]string{} // the compiler's complaints, by package
	for events := json.NewDecoder(reader); len(waiting) > 0; {
		var e event
		if err := events.Decode(&e); err != nil {
			return fmt.Errorf("go test: %w\n%s", err, p.Output())
		}
		if e.Action == "build-output" && !strings.HasPrefix(e.Output, "# ") {
			builds[e.ImportPath] = append(builds[e.ImportPath], strings.TrimRight(e.Output, "\n"))
		}
		if i := slices.IndexFunc(waiting, func(r *result) bool { return r.name == path.Base(e.Package) }); i >= 0 {
			waiting[i].record(e, builds[e.FailedBuild])
		}
		for ; len(waiting) > 0 && waiting[0].status != ""; waiting = waiting[1:] {
			if !yield(waiting[0]) {
				return nil
			}
		}
	}
	return nil
}

var (
	outcomes = map[string]status{"pass": passes, "skip": skipped, "fail": fails}
	// noise is what go test and a starting server say whatever happens.
	noise = regexp.MustCompile(`^\s*(=== [A-Z]+ |--- [A-Z]+: |(PASS|FAIL|ok)(\s|$)|exit status \d|` +
		`listening on |in another terminal: |cpu time: |$)`)
	// origin is the indent, and the place in the checks, that t.Log adds.
	origin = regexp.MustCompile(`^ {4}(\w+\.go:\d+: | {4})`)
)

// keep bounds the output of an answer that prints in a loop. It drops the
// middle: a failure is reported after a function's prints, but before a server's.
func (r *result) keep(line string) {
	const half = 25
	if r.output = append(r.output, line); len(r.output) > 2*half {
		r.output = slices.Delete(r.output, half, half+1)
		r.output[half] = "..."
	}
}

// frame is the line of a stack trace that gives a file.
var frame = regexp.MustCompile(`^\s*\t(.+\.go):\d+( \+0x[0-9a-f]+.*)?$`)

// withoutHarness returns the output up to the exercise's last frame in a stack
// trace. The frames below that are of the checks, which started the program.
func (r *result) withoutHarness() []string {
	for i, line := range slices.Backward(r.output) {
		m := frame.FindStringSubmatch(line)
		if m != nil && strings.HasSuffix(path.Dir(m[1]), r.dir()) && !strings.HasSuffix(m[1], "_test.go") {
			return r.output[:i+1]
		}
	}
	return r.output
}

func (r *result) record(e event, build []string) {
	outcome, ended := outcomes[e.Action]
	_, name, isFact := strings.Cut(e.Test, "/")
	switch {
	case e.FailedBuild != "":
		r.status, r.output = broken, build
	case e.Action == "output":
		if line := strings.TrimRight(origin.ReplaceAllString(e.Output, ""), "\n"); !noise.MatchString(line) {
			r.keep(line)
		}
	case isFact && e.Action == "run":
		// It has failed unless we hear otherwise: a hang ends without a verdict.
		r.facts = append(r.facts, fact{strings.ReplaceAll(name, "_", " "), fails})
	case isFact && ended:
		r.facts[len(r.facts)-1].status = outcome
		if outcome == passes {
			r.output = nil // only what was printed during the failure is of use
		}
	case ended && e.Test == "":
		if r.status = outcome; outcome == passes && len(r.facts) == 0 {
			r.status = skipped
		}
	}
}
