package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/term"
	"eventloop/docs/lab/internal/verdict"
)

// A task is one thing for the learner to do: an exercise, or a stage.
type task struct {
	name   string // "echo-loop", "stage 3"
	option string // what picks it: "NAME=echo-loop", "STAGE=3"
	row    string // its line in a list
	about  string // "step 01, about 15 minutes"
	checks string // an exercise's package, or the name of a stage's test

	page, hints string // Markdown files
	work        string // the learner's folder
	edit        string // what to edit there, as we show it
}

// A track is the exercises, or the stages of one loop.
type track interface {
	// prepare does what all the checks need. Scratch lasts as long as they do.
	prepare(ctx context.Context, scratch string) (checker, error)
	// again returns what to check after a save, when current was unfinished.
	again(list []task, current task) []task
	// command returns what the learner types to check one task.
	command(task) string
	// conclude says what comes next, once the whole list has passed or, if
	// unfinished is not nil, has stopped there.
	conclude(ctx context.Context, list []task, unfinished *result) error
}

var marks = map[verdict.Status]string{
	verdict.Passes: term.Green("✓"), verdict.Skipped: term.Yellow("-"), verdict.Fails: term.Red("✗"), verdict.Broken: term.Red("✗"), verdict.Missing: term.Red("✗"),
}

// list shows every task. It stops checking once patience tasks in a row are unfinished.
func (t tool) list(ctx context.Context, on track, list []task, patience int) error {
	term.Progress("checking all %d", len(list))
	done, inARow, next, unchecked, rest := 0, 0, "", "", list
	for r, err := range test(ctx, on, list) {
		if err != nil {
			return err
		}
		mark, state := marks[r.Status], r.state()
		switch r.Status {
		case verdict.Passes:
			done++
		case verdict.Skipped:
			state, unchecked = strings.Join(r.Reasons, " "), " Those marked - cannot be checked here."
		case verdict.Fails:
			mark = " "
		}
		if next == "" && !r.Finished() {
			next = " Next: " + on.command(r.task)
		}
		t.printf("%s %s  %s\n", mark, r.row, state)
		if rest, inARow = rest[1:], inARow+1; r.Finished() {
			inARow = 0
		} else if inARow == patience {
			break
		}
	}
	for _, later := range rest {
		t.printf("  %s  %s\n", later.row, term.Dim("not checked yet"))
	}
	t.printf("\n%d of %d pass.%s%s\n", done, len(list), unchecked, next)
	return nil
}

// check reports on the first unfinished task, if there is one, and returns it.
// It shows the task's page too, unless that is the one named by seen.
func (t tool) check(ctx context.Context, on track, list []task, seen string) (unfinished *result, _ error) {
	done := 0
	term.Progress("checking %s", list[0].name)
	for r, err := range test(ctx, on, list) {
		if err != nil {
			return nil, err
		} else if !r.Finished() {
			unfinished = r
			break
		}
		if len(list) == 1 || r.name == seen || r.Status == verdict.Skipped {
			t.details(r)
		}
		t.printf("%s %s %s\n", marks[r.Status], r.name, r.state())
		if done++; done < len(list) {
			term.Progress("checking %s", list[done].name)
		}
	}
	if unfinished != nil {
		if err := t.explain(unfinished, unfinished.name != seen); err != nil {
			return nil, err
		}
	}
	return unfinished, on.conclude(ctx, list, unfinished)
}

var (
	link = regexp.MustCompile(`\[([^]\n]+)\]\([^)\s]*[./#][^)\s]*\)`)
	// markup is the lines of a page that mean nothing in a terminal.
	markup = regexp.MustCompile("(?m)^(<!--.*-->|```\\w*)\n")
)

func plain(markdown string) string {
	return markup.ReplaceAllString(link.ReplaceAllString(markdown, "$1"), "")
}

func (t tool) explain(r *result, withPage bool) error {
	if withPage && !r.unbuilt {
		page, err := course.ReadText(r.page)
		if err != nil {
			return err
		}
		title, body, _ := strings.Cut(plain(page), "\n")
		t.printf("\n%s (%s)\n%s\n", term.Bold(strings.TrimSpace(strings.TrimPrefix(title, "# "))), r.about, body)
	}
	t.details(r)
	switch {
	case r.Status == verdict.Fails:
		t.printf("\n%s does not pass yet%s. Edit %s\n", r.name, strings.TrimPrefix(r.state(), r.Summary()), term.Bold(r.edit))
	case r.unbuilt:
		t.printf("\n%s %s.\n", term.Bold(r.edit), r.Status)
	case r.Status == verdict.Broken:
		t.printf("\n%s %s. Edit %s\n", r.name, r.Status, term.Bold(r.edit))
	}
	return nil
}

func (t tool) details(r *result) {
	for _, f := range r.Facts {
		t.printf("  %s %s\n", marks[f.Status], f.Name)
	}
	for _, line := range r.Details(r.work) {
		t.printf("      %s\n", line)
	}
}

func (t tool) checkCommand(ctx context.Context, on track, list []task, watch string) error {
	switch answer := strings.ToLower(strings.TrimSpace(watch)); {
	case slices.Contains([]string{"1", "y", "yes", "on", "true"}, answer):
		return t.watch(ctx, on, list)
	case !slices.Contains([]string{"0", "n", "no", "off", "false"}, answer):
		return fmt.Errorf("WATCH is 1 or 0, not %q", watch)
	}
	unfinished, err := t.check(ctx, on, list, "")
	if err == nil && unfinished != nil {
		return term.ErrReported
	}
	return err
}
