package main

import (
	"regexp"
	"slices"
	"strings"
)

// Each tolerance replaces what differs from run to run with a fixed mark. It
// is applied to the page's line and the real one alike.
var (
	address  = regexp.MustCompile(`(127\.0\.0\.1|localhost|\[::1\]):\d{5}\b`)
	clock    = regexp.MustCompile(`(\d{4}[/-]\d\d[/-]\d\d[ T])?\d\d:\d\d:\d\d(\.\d+)?`)
	timing   = regexp.MustCompile(`\b(\d+m)?\d+\.\d+ ?(ns|µs|us|ms|s)\b|\(cached\)`)
	figure   = regexp.MustCompile(`(0x[0-9a-f]+|\d+([.,]\d+)*)( ?(ns|µs|us|ms|s|[kKMG]i?B|B|[kKM])\b)?`)
	barChart = regexp.MustCompile(`[\x{2580}-\x{259F}]+`)
)

// An expectation is one line of a transcript's output.
type expectation struct {
	text    string
	figures bool // its numbers are measurements
	pattern *regexp.Regexp
}

func expect(text string, figures bool) expectation {
	e := expectation{text: text, figures: figures}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(e.blur(text)), `\.\.\.`, ".*")
	e.pattern = regexp.MustCompile("^" + pattern + "$")
	return e
}

func (e expectation) blur(line string) string {
	line = address.ReplaceAllString(line, "$1:PORT")
	line = clock.ReplaceAllString(line, "TIME")
	if e.figures {
		line = barChart.ReplaceAllString(figure.ReplaceAllString(line, "N"), "")
	}
	line = timing.ReplaceAllString(line, "DURATION")
	return strings.Join(strings.Fields(line), " ")
}

// elides reports whether e stands for any number of lines.
func (e expectation) elides() bool { return strings.TrimSpace(e.text) == "..." }

// anyLine is exactly one line. Beside an elision, it is something to wait for.
var anyLine = expectation{pattern: regexp.MustCompile("")}

// A verdict says how the lines printed so far stand to those expected.
type verdict struct {
	exact    bool // they are the expected lines, and no more
	reached  bool // they begin with the expected lines
	hopeless bool // no further output could put them right
}

// compare walks the output, keeping every place in want that it could be at.
func compare(want []expectation, got []string) verdict {
	var v verdict
	at := make([]bool, len(want)+1)
	at[0] = true
	for n := 0; ; n++ {
		for i, e := range want {
			at[i+1] = at[i+1] || at[i] && e.elides()
		}
		v.reached = v.reached || at[len(want)]
		if n == len(got) {
			break
		}
		next := make([]bool, len(at))
		for i, e := range want {
			if at[i] && e.elides() {
				next[i] = true
			} else if at[i] && e.pattern.MatchString(e.blur(got[n])) {
				next[i+1] = true
			}
		}
		at = next
	}
	v.exact = at[len(want)]
	v.hopeless = !v.reached && !slices.Contains(at, true)
	return v
}
