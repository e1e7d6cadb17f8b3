package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
)

var (
	makeCommand = regexp.MustCompile(`(?:^|[;&|(] *|\btime +)(?:\w+=\S* +)*make +((?:"[^"]*"|'[^']*'|[^;&|#<>)"'])*)`)
	makeWord    = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	// A step started without make: by go run, or as a built program.
	stepCommand = regexp.MustCompile(`(?:go run (?:-\S+ )*\./|\.bin/)(step0[1-7])[\w-]*/?((?: [^;&|#]*)?)(?:$|[;&|#])`)
	flagWord    = regexp.MustCompile(`(?:^|[\s"'])--?([a-z][\w-]*)`)
	loneFlag    = regexp.MustCompile(`^-([a-z][a-z-]{2,})(?:$|[ =])`)
	testName    = regexp.MustCompile(`\b((?:Test|Benchmark|Fuzz|Example)[A-Z_]\w*)`)
	coursePath  = regexp.MustCompile(`^(?:step0\d-[\w-]+|docs)/[\w./-]*$`)
	placeholder = regexp.MustCompile(`[A-Z]{2}|N$|\.\.\.|[…$<\[]`)
)

// An absence is a name that a page mentions and the code lacks.
type absence struct{ name, complaint string }

// checkNames looks at code in prose, and at the commands in shell blocks.
func (c *checker) checkNames(page *manuscript.Page, r *report) {
	var excused []string
	blocks := page.Blocks()
	for _, b := range blocks {
		if b.Kind == "unchecked" {
			excused = append(excused, b.Words...)
		}
	}
	report := func(line int, absences []absence) {
		for _, a := range absences {
			if !slices.Contains(excused, a.name) {
				r.fail(line, "%s", a.complaint)
			}
		}
	}

	for _, span := range manuscript.Nodes[*ast.CodeSpan](page.Tree) {
		code := page.Text(span)
		report(page.Line(span), slices.Concat(c.names.inCommand(code), c.inProse(code)))
	}
	for _, b := range blocks {
		if b.Has("fails") || !slices.Contains([]string{"console", "sh", "bash", "shell"}, b.Language) {
			continue
		}
		for i, line := range strings.Split(b.Code, "\n") {
			if command, ok := strings.CutPrefix(line, "$ "); ok || b.Language != "console" {
				report(b.Line+1+i, c.names.inCommand(command))
			}
		}
	}
}

func (c *checker) inProse(code string) []absence {
	if m := loneFlag.FindStringSubmatch(code); m != nil && !c.names.hasFlag(m[1]) {
		return []absence{{"-" + m[1], "no step or tool has the flag -" + m[1]}}
	}
	if coursePath.MatchString(code) && !placeholder.MatchString(strings.TrimSuffix(code, "README.md")) {
		if _, err := fs.Stat(c.repo, strings.TrimSuffix(code, "/")); err != nil && !generated.MatchString(code) {
			return []absence{{code, "there is no " + code}}
		}
	}
	return nil
}

func (n *names) inCommand(command string) []absence {
	var absences []absence
	for _, name := range captures(testName, command) {
		// go test -run takes the start of a name.
		partial := strings.Contains(command, "-run") || strings.Contains(command, "-bench")
		if !slices.ContainsFunc(n.tests, func(t string) bool { return t == name || partial && strings.HasPrefix(t, name) }) {
			absences = append(absences, absence{name, "there is no Go test called " + name})
		}
	}
	for _, args := range captures(makeCommand, command) {
		absences = append(absences, n.inMake(makeWord.FindAllString(args, -1))...)
	}
	for _, m := range stepCommand.FindAllStringSubmatch(command, -1) {
		absences = append(absences, n.inStepArgs(m[1], m[2])...)
	}
	return absences
}

func (n *names) inMake(words []string) []absence {
	var absences []absence
	var targets []string
	variables := map[string]string{}
	for _, word := range words {
		name, value, assigns := strings.Cut(word, "=")
		switch {
		case assigns:
			variables[name] = strings.Trim(value, `"'`)
		case strings.HasPrefix(word, "-") || placeholder.MatchString(word):
		case matchesAny(n.targets, word):
			targets = append(targets, word)
		default:
			absences = append(absences, absence{word, "the Makefile has no target " + word})
		}
	}

	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if len(targets) > 0 && !slices.ContainsFunc(targets, func(t string) bool { return n.takes(t, name) }) {
			absences = append(absences, absence{name, fmt.Sprintf("make %s does not take %s=", targets[0], name)})
		}
	}

	step := variables["STEP"]
	notAStep := step == "" || placeholder.MatchString(step) ||
		slices.Contains(targets, "trace") && (step == "redis" || step == "kv") || slices.Contains(targets, "play") && step == "08"
	if _, err := course.ParseStep(step); err != nil && !notAStep {
		absences = append(absences, absence{step, err.Error()})
	}
	for _, target := range targets {
		if target == "run" && variables["NAME"]+variables["DIR"] == "" {
			target = cmp.Or(step, "step07")
		}
		absences = append(absences, n.inStepArgs(target, variables["ARGS"])...)
	}
	return absences
}

func (n *names) inStepArgs(name, args string) []absence {
	step, err := course.ParseStep(name)
	if err != nil {
		return nil // some other target's arguments
	}
	var absences []absence
	for _, flag := range captures(flagWord, args) {
		if !n.stepHasFlag(step, flag) {
			absences = append(absences, absence{"-" + flag, fmt.Sprintf("step %s has no flag -%s", step.ID(), flag)})
		}
	}
	return absences
}
