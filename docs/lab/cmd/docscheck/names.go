package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
)

// names are the things in the code that a page may mention.
type names struct {
	options  map[string][]string // by target, with "step" for all the steps
	settings []string            // the variables that any target takes, as patterns for path.Match
	targets  []string            // as patterns for path.Match
	tests    []string            // tests, benchmarks, fuzz targets and examples
	checks   map[string]bool     // every string in the files that define a learner's checks
	flags    map[string][]string // by the folder that defines them
	imports  map[string][]string // folder to the course's folders that it imports
}

var (
	makeRule      = regexp.MustCompile(`(?m)^(# Not a target:\n)?([a-z][\w%-]*):(?:[^=]|$)`)
	makeOptions   = regexp.MustCompile(`(?m)^([\w-]+)\.options = (.*)$`)
	makeSettings  = regexp.MustCompile(`(?m)^SETTINGS := (.*)$`)
	testFunction  = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Fuzz|Example)\w*)\(`)
	definesChecks = regexp.MustCompile(`^docs/(kit|stages)/|/exercises/.*_test\.go$`)
	goString      = regexp.MustCompile(`"((?:[^"\\\n]|\\.)*)"`)
	courseImport  = regexp.MustCompile(`"eventloop/([\w/-]+)"`)
	flagCall      = regexp.MustCompile(
		`(?:\b(?:flags?|cli)\.\w+|\wFlag|\.(?:Bool|Int|Int64|Float64|String|Duration|Func|\w*Var))\((?:[^,"\n]+, )?"([\w-]+)",`)
)

func collectNames(ctx context.Context, root string, files []string) (*names, error) {
	repo := os.DirFS(root)
	n := &names{checks: map[string]bool{}, options: map[string][]string{}, flags: map[string][]string{}, imports: map[string][]string{}}
	for _, file := range files {
		if path.Ext(file) != ".go" {
			continue
		}
		source, err := course.AsText(fs.ReadFile(repo, file))
		if err != nil {
			return nil, err
		}
		if definesChecks.MatchString(file) {
			for _, text := range captures(goString, source) {
				n.checks[text] = true
			}
		}
		dir := path.Dir(file)
		n.tests = append(n.tests, captures(testFunction, source)...)
		if strings.HasSuffix(file, "_test.go") {
			dir += "_test"
		}
		n.flags[dir] = append(n.flags[dir], captures(flagCall, source)...)
		n.imports[dir] = append(n.imports[dir], captures(courseImport, source)...)
	}
	return n, n.readMakefile(ctx, root)
}

// readMakefile asks make for its rules, since some are generated.
func (n *names) readMakefile(ctx context.Context, root string) error {
	cmd := exec.CommandContext(ctx, "make", "-pqRr", "Makefile")
	cmd.Dir, cmd.Env = root, append(readerEnvironment(), "LC_ALL=C")
	database, err := cmd.Output()
	if len(database) == 0 {
		return fmt.Errorf("asking make for its targets: %w", err)
	}
	for _, m := range makeRule.FindAllStringSubmatch(string(database), -1) {
		if m[1] == "" {
			n.targets = append(n.targets, strings.ReplaceAll(m[2], "%", "*"))
		}
	}
	for _, m := range makeOptions.FindAllStringSubmatch(string(database), -1) {
		n.options[m[1]] = strings.Fields(m[2])
	}
	for _, list := range captures(makeSettings, string(database)) {
		n.settings = strings.Fields("PORTBASE " + strings.ReplaceAll(list, "%", "*"))
	}
	return nil
}

// takes reports whether make would accept a variable with this target.
func (n *names) takes(target, variable string) bool {
	if strings.HasPrefix(target, "step0") {
		target = "step"
	}
	return slices.Contains(n.options[target], strings.ToUpper(variable)) || matchesAny(n.settings, variable)
}

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text string) []string {
	var found []string
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	})
}

// stepHasFlag also looks in the packages that the step imports, as -addr is
// defined once for all of them.
func (n *names) stepHasFlag(step course.Step, flag string) bool {
	return flag == "h" || flag == "help" ||
		slices.ContainsFunc(append([]string{step.Dir}, n.imports[step.Dir]...), func(dir string) bool {
			return slices.Contains(n.flags[dir], flag)
		})
}

// goFlags are flags of the go command, which prose may mention on their own.
var goFlags = strings.Fields(`bench benchmem benchtime count cover cpu cpuprofile fuzz fuzztime gcflags
	help json ldflags memprofile mod overlay race run short tags timeout trimpath`)

func (n *names) hasFlag(flag string) bool {
	for _, flags := range n.flags {
		if slices.Contains(flags, flag) {
			return true
		}
	}
	return slices.Contains(goFlags, flag)
}
