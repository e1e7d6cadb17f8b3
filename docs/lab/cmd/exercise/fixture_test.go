package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/term"
)

// A fixture is a course with two exercises, in a temporary folder. They are
// made of the pristine starters, so no learner's answer can affect a test.
type fixture struct {
	t           *testing.T
	root        string
	echo, lines catalogue.Exercise

	mu  sync.Mutex
	out strings.Builder
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	source, err := course.Root()
	steptest.Must(t, err)
	// The go command knows files by their real paths, and macOS's TMPDIR is a link.
	root, err := filepath.EvalSymlinks(t.TempDir())
	steptest.Must(t, err)
	f := &fixture{t: t, root: root}
	steptest.Must(t, tool{root: source}.copyModule(root, nil))
	// The workspace and its vendor folder exist only in the archive, where they replace the network.
	steptest.Must(t, os.Symlink(filepath.Join(source, "vendor"), filepath.Join(root, "vendor")))
	if workspace, err := os.ReadFile(filepath.Join(source, "go.work")); err == nil {
		f.write(filepath.Join(root, "go.work"), string(workspace))
	}
	steptest.Must(t, os.CopyFS(filepath.Join(root, course.AnswersDir), os.DirFS(filepath.Join(source, course.AnswersDir))))
	f.write(filepath.Join(root, catalogue.Manual),
		"| [split-lines](x) | 01 | write | 15 |\n| [echo-loop](x) | 01 | write, central | 10 |\n")
	all, err := catalogue.Load(root)
	steptest.Must(t, err)
	f.lines, f.echo = all[0], all[1]
	for _, e := range all {
		f.write(e.Path(catalogue.AnswerFile), f.read(e, catalogue.StarterFile))
	}
	return f
}

// write saves by renaming, as many editors do.
func (f *fixture) write(path, text string) {
	f.t.Helper()
	steptest.Must(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	steptest.Must(f.t, os.WriteFile(path+"~", []byte(text), 0o644))
	steptest.Must(f.t, os.Rename(path+"~", path))
}

func (f *fixture) read(e catalogue.Exercise, file string) string {
	f.t.Helper()
	text, err := e.Read(file)
	steptest.Must(f.t, err)
	return text
}

// answer gives e its solution as the learner's answer, with pairs of text replaced.
func (f *fixture) answer(e catalogue.Exercise, pairs ...string) {
	f.t.Helper()
	solution, err := e.Solution()
	f.needs(err)
	f.write(e.Path(catalogue.AnswerFile), strings.NewReplacer(pairs...).Replace(solution))
}

// needs skips, in the students' archive, a test that could not get a solution.
func (f *fixture) needs(err error) {
	f.t.Helper()
	if errors.Is(err, catalogue.ErrNoSolutions) {
		f.t.Skip("skipped: this copy of the course has no answers")
	}
	steptest.Must(f.t, err)
}

func (f *fixture) Write(text []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.out.Write(text)
}

func (f *fixture) output() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.out.String()
}

// expect runs a command, and returns its output and error, which must hold each of want.
func (f *fixture) expect(succeeds bool, args []string, want ...string) string {
	f.t.Helper()
	f.out.Reset()
	err := tool{root: f.root, out: f}.run(f.t.Context(), args)
	got := f.output()
	if err != nil && !errors.Is(err, term.ErrReported) {
		got += err.Error()
	}
	if (err == nil) != succeeds {
		f.t.Errorf("%q returned %v, and printed:\n%s", args, err, got)
	}
	for _, text := range want {
		if !strings.Contains(got, text) {
			f.t.Errorf("%q did not say %q:\n%s", args, text, got)
		}
	}
	return got
}

var words = strings.Fields
