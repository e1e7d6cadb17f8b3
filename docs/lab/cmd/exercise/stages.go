package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/stages"
	"eventloop/docs/lab/internal/term"
	"eventloop/docs/lab/internal/verdict"
)

// stages returns the stages as tasks: stage n is at index n-1.
func (l loop) stages() (all []task, _ error) {
	list, err := stages.List(l.root)
	top := l.top()
	for _, s := range list {
		all = append(all, task{
			name: fmt.Sprint("stage ", s.Number), option: fmt.Sprint("STAGE=", s.Number),
			row:    fmt.Sprintf("%2d  %-44s ch. %d  %2d min", s.Number, s.Title, s.Chapter, s.Minutes),
			about:  fmt.Sprintf("chapter %d, about %d minutes", s.Chapter, s.Minutes),
			checks: fmt.Sprintf("TestStage%02d", s.Number),
			page:   filepath.Join(l.root, s.Task), hints: filepath.Join(l.root, s.Hints),
			work: top, edit: l.shown(),
		})
	}
	return all, err
}

// parseStage takes 3, 03, stage03, "Stage 3" or the name of the stage's page.
func parseStage(typed string, first, last int) (int, error) {
	m := regexp.MustCompile(`(?i)^(?:stage)?[ -]*(\d+)(-[a-z][\w.-]*)?$`).FindStringSubmatch(filepath.Base(strings.TrimSpace(typed)))
	if m != nil && !strings.HasPrefix(typed, "-") {
		if n, err := strconv.Atoi(m[1]); err == nil && first <= n && n <= last {
			return n, nil
		}
	}
	return 0, fmt.Errorf("there is no stage %q: choose %d to %d (make stages lists them)", typed, first, last)
}

// upTo returns the stages from the first to the one typed, or all of them.
func (l loop) upTo(typed string) ([]task, error) {
	all, err := l.stages()
	if err != nil || typed == "" {
		return all, err
	}
	n, err := parseStage(typed, 1, len(all))
	return all[:n], err
}

// buildChecks compiles the stages' checks, which then serve any number of programs.
func (t tool) buildChecks(ctx context.Context) (string, error) {
	checks := filepath.Join(course.Bin(t.root), "stages.test")
	cmd := exec.Command("go", "test", "-c", "-vet=off", "-tags=exercise", "-o", checks, "./"+stages.Dir)
	cmd.Dir = t.root
	return checks, proc.Run(ctx, cmd)
}

// prepare builds the loop. The checks run as a program, and not through go
// test, whose cache cannot see the learner's code.
func (l loop) prepare(ctx context.Context, scratch string) (checker, error) {
	command, system := "cd "+proc.Quote(l.dir)+" && "+l.cmd, l.modelSystem(runtime.GOOS)
	var complaints []string
	err := l.present()
	if err == nil && l.cmd == "" {
		program := filepath.Join(scratch, defaultDir)
		command = "cd " + proc.Quote(scratch) + " && exec " + proc.Quote(program)
		complaints, err = l.build(ctx, program, system)
	}
	return func(ctx context.Context, stage task) (*result, error) {
		r := &result{task: stage, onModel: system != "", unbuilt: complaints != nil}
		if r.unbuilt {
			r.Status, r.Output = verdict.Broken, complaints
			return r, nil
		}
		cmd := exec.Command("go", "tool", "test2json", l.checks, "-test.v=test2json", "-test.timeout=2m", "-test.run=^"+stage.checks)
		cmd.Dir, cmd.Env = filepath.Join(l.root, stages.Dir), append(os.Environ(), "EVENTLOOP_CMD="+command)
		return r, r.follow(ctx, cmd, scratch)
	}, err
}

// again puts the stage in hand first, for a quick answer. The ones before it
// follow, as a change may have broken them.
func (loop) again(list []task, current task) []task {
	others := slices.DeleteFunc(slices.Clone(list), func(stage task) bool { return stage == current })
	slices.SortFunc(others, func(a, b task) int { return strings.Compare(a.checks, b.checks) })
	return append([]task{current}, others...)
}

func (l loop) command(task) string { return l.make("stage") + l.options() }

func (l loop) conclude(ctx context.Context, list []task, unfinished *result) error {
	all, err := l.stages()
	if err != nil {
		return err
	}
	goal := all[len(list)-1]
	for _, note := range l.imports().notes() {
		l.printf("%s\n", term.Yellow("Your loop ", note, ". The stages are for writing that part yourself."))
	}
	switch {
	case unfinished == nil && len(list) == len(all):
		return l.finale(ctx)
	case unfinished == nil:
		l.printf("\nCompare with ours: make solution %s. Carry on: %s\n", goal.option, l.command(goal))
	case unfinished.unbuilt:
	case unfinished.task != goal && len(list) < len(all):
		l.printf("It comes before %s, whose task is %s.\n", goal.name, relative(l.root, goal.page))
		if l.cmd == "" {
			l.printf("To start there from our code: make catchup STAGE=%d%s\n", len(list)-1, l.options())
		}
	default:
		l.printf("For a nudge: make hint %s\n", unfinished.option)
	}
	return nil
}

// finale sends the learner to redis-cli, and sets their server beside the others.
func (l loop) finale(ctx context.Context) error {
	port := l.portBase + ownPort
	start := "make run DIR=" + proc.Quote(l.shown()) + " ARGS=-redis"
	if l.cmd != "" {
		start = fmt.Sprintf("%s -redis -addr 127.0.0.1:%d", l.cmd, port)
		if l.dir != l.root {
			start = "cd " + proc.Quote(l.shown()) + " && " + start
		}
	}
	l.printf("\n%s Start it, and talk to it from a second terminal:\n\n    %s\n    redis-cli -p %d\n\n",
		term.Bold("That was the last stage: your loop serves Redis clients."), start, port)
	if l.cmd != "" || l.modelSystem(runtime.GOOS) != "" {
		l.printf("Its speed is not measured: that needs a Go program, on the real kernel.\n")
		return nil
	}
	term.Progress("measuring your server")
	bench, err := proc.Build(ctx, filepath.Join(l.root, "docs/lab/cmd/bench"), course.Bin(l.root))
	if err != nil {
		return err
	}
	term.ClearProgress()
	cmd := exec.Command(bench, "-dir", l.dir)
	cmd.Dir, cmd.Stdout = l.root, l.out
	if err := proc.Run(ctx, cmd); err != nil && ctx.Err() == nil {
		l.printf("The stages pass, but your server could not be measured: %v\n", err)
	}
	return ctx.Err()
}
