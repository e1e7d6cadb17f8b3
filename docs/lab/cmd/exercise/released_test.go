package main

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
)

// neighbours returns the names that the rest of the package declares for
// exercise.go to use, and the other names that exercise.go cannot declare.
func neighbours(t *testing.T, e catalogue.Exercise) (given, taken []string) {
	t.Helper()
	files, err := filepath.Glob(e.Path("*.go"))
	steptest.Must(t, err)
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return name == e.Path(catalogue.AnswerFile) }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		steptest.Must(t, err)
		declared := &given
		if strings.HasSuffix(name, "_test.go") {
			declared = &taken
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ImportSpec:
				if node.Name != nil {
					taken = append(taken, node.Name.Name)
				} else {
					taken = append(taken, path.Base(strings.TrimSuffix(strings.Trim(node.Path.Value, `"`), "/v2")))
				}
			case *ast.FuncDecl:
				if node.Recv == nil {
					*declared = append(*declared, node.Name.Name)
				}
			case *ast.TypeSpec:
				*declared = append(*declared, node.Name.Name)
			case *ast.ValueSpec:
				for _, name := range node.Names {
					*declared = append(*declared, name.Name)
				}
			default:
				return true
			}
			return false
		})
	}
	return given, taken
}

func digest(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }

// unlikely matches names that a learner would not have declared.
var unlikely = regexp.MustCompile(`^(_$|scene$|Test|Benchmark|check)|check$|test$`)

// The starter and solution are the released ones, so verify shows that a
// released file fails and passes as it did. The names show it for any other.
func TestAReleasedAnswerStillFitsItsExercise(t *testing.T) {
	root, err := course.Root()
	steptest.Must(t, err)
	all, err := catalogue.Load(root)
	steptest.Must(t, err)
	record, err := os.ReadFile("testdata/released.txt")
	steptest.Must(t, err)
	for _, line := range strings.Split(strings.TrimSpace(string(record)), "\n")[1:] {
		cells := strings.Split(line, "|")
		found, err := catalogue.Find(all, cells[0])
		steptest.Must(t, err)
		e, sums, wasGiven, wasTaken := found[0], words(cells[1]), words(cells[2]), words(cells[3])

		if starter, err := e.Read(catalogue.StarterFile); err != nil || digest(starter) != sums[0] {
			t.Errorf("%s: the starter has changed, so git pull would stop at a learner's edits (%v)", e.Name, err)
		}
		if solution, err := e.Solution(); err == nil && digest(solution) != sums[1] {
			t.Errorf("%s: the solution has changed; if the old one still passes, record %s", e.Name, digest(solution))
		}
		given, taken := neighbours(t, e)
		for _, name := range wasGiven {
			if !slices.Contains(given, name) {
				t.Errorf("%s: %s has gone, and a learner's file may use it", e.Name, name)
			}
		}
		for _, name := range slices.Concat(given, taken) {
			if !slices.Contains(slices.Concat(wasGiven, wasTaken), name) && !unlikely.MatchString(name) {
				t.Errorf("%s: %s is new, and a learner's file may declare it too", e.Name, name)
			}
		}
	}
}

func TestTheBuildLineOfAReleasedAnswerMeansWhatItDid(t *testing.T) {
	f := newFixture(t)
	for line, passes := range map[string]bool{
		"//go:build !solution\n": true, "//go:build !solution\r\n": true, "": true, "//go:build solution\n": false,
	} {
		f.answer(f.lines, "//go:build !solution\n", line)
		f.expect(passes, words("check -name split-lines"))
	}
}
