package main

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"eventloop/docs/lab/internal/term"
)

// sideBySide suits checks that spend most of their time waiting.
const sideBySide = "-p=10"

var marks = map[status]string{
	passes: term.Green("✓"), skipped: term.Yellow("-"), fails: term.Red("✗"), broken: term.Red("✗"),
}

func (t tool) list(ctx context.Context, list []exercise) error {
	term.Progress("checking %d exercises", len(list))
	done, next := 0, ""
	for r, err := range t.test(ctx, list, nil, sideBySide) {
		if err != nil {
			return err
		}
		mark, state := marks[r.status], string(r.status)
		switch r.status {
		case passes:
			done++
		case skipped:
			state = strings.Join(slices.Compact(r.output), " ")
		case fails:
			mark = " "
		case broken:
			if r.missing() != nil {
				state = answerFile + " is missing"
			}
		}
		if next == "" && !r.finished() {
			next = " Next: make exercise NAME=" + r.name
		}
		t.printf("%s %s  %-17s %-15s %2s min  %s\n", mark, r.step.ID(), r.name, r.kind, r.minutes, state)
	}
	t.printf("\n%d of %d pass.%s\n", done, len(list), next)
	return nil
}

// check reports on the first unfinished exercise, and returns the list from
// there on. It shows the task too, unless that is the one named by seen.
func (t tool) check(ctx context.Context, list []exercise, seen string) (left []exercise, _ error) {
	left = list
	term.Progress("checking %s", left[0].name)
	for r, err := range t.test(ctx, list, nil) {
		if err != nil {
			return nil, err
		}
		if !r.finished() {
			return left, t.unfinished(r, r.name != seen)
		}
		if len(list) == 1 || r.name == seen || r.status == skipped {
			t.details(r)
		}
		t.printf("%s %s %s\n", marks[r.status], r.name, r.status)
		if left = left[1:]; len(left) > 0 {
			term.Progress("checking %s", left[0].name)
		}
	}
	if len(list) == 1 {
		t.printf("\nCompare with ours: make solution NAME=%s. Carry on: make exercise\n", list[0].name)
	} else {
		t.printf("\nThere is nothing left to do here.\n")
	}
	return nil, nil
}

var (
	link        = regexp.MustCompile(`\[([^]]+)\]\([^)]+\)`)
	switchedOff = regexp.MustCompile(`(?m)^//go:build (.* )?solution\b`)
)

func (t tool) unfinished(r *result, withTask bool) error {
	if withTask {
		task, err := r.read(taskFile)
		if err != nil {
			return err
		}
		title, body, _ := strings.Cut(link.ReplaceAllString(task, "$1"), "\n")
		t.printf("\n%s (step %s, about %s minutes)\n%s\n",
			term.Bold(strings.TrimPrefix(title, "# ")), r.step.ID(), r.minutes, body)
	}
	if err := r.missing(); err != nil {
		t.printf("%s %v\n", marks[broken], err) // the compiler's complaints would only mislead
		return nil
	}
	t.details(r)
	verdict := "does not pass yet"
	if r.status == broken {
		verdict = string(broken)
		answer, _ := r.read(answerFile) // this is only advice, so do without
		if line := switchedOff.FindString(answer); line != "" {
			t.printf("      delete this line of %s, which switches the file off: %s\n", answerFile, line)
		}
	}
	t.printf("\n%s %s. Edit %s\n", r.name, verdict, term.Bold(r.dir()+"/"+answerFile))
	return nil
}

func (t tool) details(r *result) {
	for _, f := range r.facts {
		t.printf("  %s %s\n", marks[f.status], f.name)
	}
	output := slices.Compact(r.withoutHarness())
	// The heading is logged even when all that followed it was noise.
	if n := len(output); n > 0 && output[n-1] == "the server printed:" {
		output = output[:n-1]
	}
	for _, line := range output {
		t.printf("      %s\n", line)
	}
}

// watch checks again after each save, and moves on when an exercise passes.
func (t tool) watch(ctx context.Context, list []exercise) error {
	for seen := ""; ; {
		// Taken before the check, so that a save during it is not missed.
		before := map[string]sources{}
		for _, e := range list {
			before[e.name] = e.sources()
		}
		var err error
		if list, err = t.check(ctx, list, seen); err != nil || len(list) == 0 {
			return err
		}
		seen = list[0].name
		t.printf("%s\n", term.Dim("Waiting for you to save. Ctrl-C stops."))
		if err := list[0].awaitSave(ctx, before[seen]); err != nil {
			return err
		}
		t.printf("\n%s\n", term.Bold("Checking ", seen, " at ", time.Now().Format(time.TimeOnly)))
	}
}

// sources is the text of an exercise's Go files, by path.
type sources map[string]string

func (e exercise) sources() sources {
	found := sources{}
	entries, _ := os.ReadDir(e.path(".")) // what cannot be read, go test will report
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".go" && name[0] != '.' {
			found[name], _ = e.read(name)
		}
	}
	return found
}

// awaitSave compares contents, because neither change notices nor times can
// be trusted across a rename or a mount. It waits for two looks to agree, so
// that a file is not checked half written.
func (e exercise) awaitSave(ctx context.Context, before sources) error {
	for last, tick := before, time.Tick(150*time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick:
		}
		now := e.sources()
		if !maps.Equal(now, before) && maps.Equal(now, last) {
			return nil
		}
		last = now
	}
}
