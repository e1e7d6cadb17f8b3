// Package verdict reads the events of go test -json, for one exercise or
// stage, into what a learner is told. It builds for a browser too.
package verdict

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Status is how a check, or a whole task, ended.
type Status string

// These read as they are shown in a list.
const (
	Passes  Status = "passes"
	Skipped Status = "skipped"
	Fails   Status = "to do"
	Broken  Status = "does not compile"
	Missing Status = "exercise.go is missing"
)

// A Fact is one check of a task: a subtest.
type Fact struct {
	Name   string
	Status Status
}

// An Event is one line of go test -json.
type Event struct {
	Action, Package, ImportPath, Test, Output, FailedBuild string
}

// A Result is what the events of one package add up to. The zero value is ready to use.
type Result struct {
	Status  Status // empty until the checks have ended
	Facts   []Fact
	Output  []string // what was printed during a failure, less go test's own lines
	Reasons []string // why checks were skipped

	unended int // tests that have started, and have given no verdict
}

// Finished reports whether the learner may move on.
func (r *Result) Finished() bool { return r.Status == Passes || r.Status == Skipped }

func (r *Result) count(want Status) (n int) {
	for _, f := range r.Facts {
		if f.Status == want {
			n++
		}
	}
	return n
}

// FailedFact returns the name of the first check that failed, or "".
func (r *Result) FailedFact() string {
	if i := slices.IndexFunc(r.Facts, func(f Fact) bool { return f.Status == Fails }); i >= 0 {
		return r.Facts[i].Name
	}
	return ""
}

// Summary is the status, which admits to any checks that were skipped.
func (r *Result) Summary() string {
	if n := r.count(Skipped); n > 0 && r.Status == Passes {
		return fmt.Sprintf("passes, with %d of %d checks skipped", n, len(r.Facts))
	}
	return string(r.Status)
}

var (
	outcomes = map[string]Status{"pass": Passes, "skip": Skipped, "fail": Fails}
	// noise is what go test and a starting server say whatever happens.
	noise = regexp.MustCompile(`^\s*(=== [A-Z]+ |--- [A-Z]+: |(PASS|FAIL|ok)(\s|$)|exit status \d|` +
		`listening on |in another terminal: |$)`)
	// origin is the indent, and the place in the checks, that t.Log adds.
	origin = regexp.MustCompile(`^ {4}(\w+\.go:\d+: | {4})`)
	// frame is the line of a stack trace that gives a file.
	frame = regexp.MustCompile(`^\s*\t(.+\.go):\d+( \+0x[0-9a-f]+.*)?$`)
)

// Keep adds a line of output. Of an answer that prints in a loop it drops the
// middle: a failure is reported after a function's prints, but before a server's.
func (r *Result) Keep(line string) {
	const half = 25
	if r.Output = append(r.Output, line); len(r.Output) > 2*half {
		r.Output = slices.Delete(r.Output, half, half+1)
		r.Output[half] = "..."
	}
}

// Details returns the lines to show under the facts. A stack trace ends at its
// last frame in dir: those below are of the checks, which started the program.
func (r *Result) Details(dir string) []string {
	if r.Finished() {
		return r.Reasons
	}
	output := r.Output
	for i, line := range slices.Backward(output) {
		m := frame.FindStringSubmatch(line)
		if m != nil && strings.HasSuffix(path.Dir(m[1]), dir) && !strings.HasSuffix(m[1], "_test.go") {
			output = output[:i+1]
			break
		}
	}
	// The heading is logged even when all that followed it was noise.
	if n := len(output); n > 0 && output[n-1] == "the server printed:" {
		output = output[:n-1]
	}
	return slices.Compact(slices.Clone(output))
}

// Record takes the next event. For one with FailedBuild, build is what the compiler said.
func (r *Result) Record(e Event, build []string) {
	outcome, ended := outcomes[e.Action]
	_, name, _ := strings.Cut(strings.ReplaceAll(e.Test, "_", " "), "/")
	switch {
	case e.FailedBuild != "":
		r.Status, r.Output = Broken, build
	case e.Action == "output":
		if line := strings.TrimRight(origin.ReplaceAllString(e.Output, ""), "\n"); !noise.MatchString(line) {
			r.Keep(line)
		}
	case e.Action == "run":
		if r.unended++; name != "" {
			// It has failed unless we hear otherwise: a hang ends without a verdict.
			r.Facts = append(r.Facts, Fact{name, Fails})
		}
	case ended && e.Test != "":
		r.end(name, outcome)
	case ended:
		r.conclude(outcome)
	}
}

func (r *Result) end(fact string, outcome Status) {
	r.unended--
	if i := slices.IndexFunc(r.Facts, func(f Fact) bool { return f.Name == fact }); i >= 0 {
		r.Facts[i].Status = outcome
	}
	if n := len(r.Output); outcome == Skipped && n > 0 && !slices.Contains(r.Reasons, r.Output[n-1]) {
		r.Reasons = append(r.Reasons, r.Output[n-1])
	}
	if r.count(Fails) == 0 && outcome != Fails {
		r.Output = nil
	}
}

// conclude does not trust an exit status of 0, which the learner's code can give too.
func (r *Result) conclude(outcome Status) {
	switch {
	case outcome == Fails:
		r.Status = Fails
	case r.unended == 0 && r.count(Passes) > 0:
		r.Status = Passes
	case r.unended == 0 && len(r.Reasons) > 0:
		r.Status = Skipped
	default:
		r.CutShort()
	}
}

// CutShort fails checks that ended without a verdict. After an exit in the
// middle of a check, go test gives that check the verdict meant for the package.
func (r *Result) CutShort() {
	r.Status = Fails
	if n := len(r.Facts); n > 0 && r.count(Fails) == 0 {
		r.Facts[n-1].Status = Fails
	}
	if !slices.ContainsFunc(r.Output, func(line string) bool { return strings.HasPrefix(line, "expected: ") }) {
		r.Keep("expected: every check to run")
		r.Keep("happened: the program ended first; does it call os.Exit, perhaps in an init function?")
	}
}
