package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"eventloop/docs/lab/internal/term"
)

const driftAdvice = `Have you been editing the steps, as the chapters invite? Then nothing is broken: the book
still shows the original code and what that code prints, and yours now differs.
  To test your code without the book:   make test STEP=03   (or whichever step)
  To see or undo your edits:            git diff, git restore FILE
  To keep them and update the listings: make docs-sync`

type problem struct {
	line int
	text string
}

// A report is what was found on one page.
type report struct {
	page        string
	problems    []problem
	drifted     bool // some problem could come from an edit to a step
	listings    int
	rewritten   int
	links       int
	transcripts int
	skipped     []string // a reason for each transcript not run
}

func (r *report) fail(line int, format string, args ...any) {
	r.problems = append(r.problems, problem{line, fmt.Sprintf(format, args...)})
}

func (r *report) drift(line int, format string, args ...any) {
	r.drifted = true
	r.fail(line, format, args...)
}

func summarise(w io.Writer, reports []report, opts options) error {
	term.ClearProgress()
	var out strings.Builder
	var total report
	skipped := map[string]int{}
	for _, r := range reports {
		slices.SortStableFunc(r.problems, func(a, b problem) int { return a.line - b.line })
		for _, p := range r.problems {
			text := strings.ReplaceAll(strings.TrimSpace(p.text), "\n", "\n    ")
			fmt.Fprintf(&out, "%s %s\n", term.Bold(fmt.Sprintf("%s:%d:", r.page, p.line)), text)
		}
		if r.rewritten > 0 {
			fmt.Fprintf(&out, "%s: rewrote %s\n", r.page, count(r.rewritten, "listing"))
		}
		for _, reason := range r.skipped {
			skipped[reason]++
		}
		total.problems = append(total.problems, r.problems...)
		total.drifted = total.drifted || r.drifted
		total.listings += r.listings
		total.links += r.links
		total.transcripts += r.transcripts
	}
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		fmt.Fprintf(&out, "%s skipped: %s\n", count(skipped[reason], "transcript"), reason)
	}
	if total.drifted && !opts.sync {
		fmt.Fprintf(&out, "\n%s\n\n", driftAdvice)
	}

	fmt.Fprintf(&out, "%s, %s", count(len(reports), "page"), count(total.listings, "listing"))
	if !opts.sync {
		fmt.Fprintf(&out, ", %s, %s run", count(total.links, "link"), count(total.transcripts, "transcript"))
	}
	verdict := term.Green("ok")
	if len(total.problems) > 0 {
		verdict = term.Red(count(len(total.problems), "problem"))
	}
	if _, err := fmt.Fprintf(w, "%s: %s\n", &out, verdict); err != nil || len(total.problems) == 0 {
		return err
	}
	return term.ErrReported
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }
