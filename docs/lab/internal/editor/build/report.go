package build

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"eventloop/docs/lab/internal/verdict"
)

// A Report is what the reader is told about a build, a run or a check.
type Report struct {
	Good     bool           `json:"good"`
	Summary  string         `json:"summary"`
	Facts    []verdict.Fact `json:"facts,omitempty"`
	Problems []Problem      `json:"problems,omitempty"`
	Details  string         `json:"details"`
}

// A Problem is a remark about a place in the source. Column counts bytes from 1, and may be 0.
type Problem struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Text   string `json:"text"`
}

// An Ending is how a program ended. The page's Process says what the fields mean.
type Ending struct {
	How, Output, Looping string
	Code                 int
}

var (
	// The compiler and the running program have different names for [Root].
	root      = regexp.MustCompile(`(?m)(^|\s)(` + Root + `|eventloop/)(\S+\.go:)`)
	complaint = regexp.MustCompile(`^(\S+\.go):(\d+)(?::(\d+))?: (.*)`)
	place     = regexp.MustCompile(`([\w./-]+\.go):(\d+)`)
)

// Report lists the compiler's complaints, each with its place.
func (c Complaint) Report() Report {
	r := Report{Summary: "It does not compile."}
	for line := range strings.Lines(root.ReplaceAllString(string(c), "$1$3")) {
		if m := complaint.FindStringSubmatch(line); m != nil {
			r.Problems = append(r.Problems, Problem{m[1], number(m[2]), number(m[3]), m[4]})
		} else if n := len(r.Problems); n > 0 && line[0] == '\t' {
			r.Problems[n-1].Text += "\n" + strings.TrimSpace(line)
		} else {
			r.Details += line
		}
	}
	return r
}

// Explain says why a program ended, and where in the reader's files.
func (e Ending) Explain(files map[string]string) Report {
	output := root.ReplaceAllString(e.Output, "$1$3")
	if r, found := e.accident(output, files); found {
		return r
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return Report{
		Good: e.Code == 0, Summary: fmt.Sprintf("The program ended, with status %d.", e.Code),
		Details: strings.Join(lines[max(len(lines)-10, 0):], "\n"),
	}
}

var (
	outOfMemory = regexp.MustCompile(`(?m)^\s*(runtime: out of memory|fatal error: out of memory)`)
	panicked    = regexp.MustCompile(`(?m)^\s*(?:happened: )?((?:panic|fatal error): .*)`)
	tooDeep     = regexp.MustCompile(`Maximum call stack size exceeded|too much recursion|goroutine stack exceeds`)
	// stillLooping is what the checks say of a server that had stopped listening to them.
	stillLooping = regexp.MustCompile(`it was still in the loop at (\S+)`)
	// browserFrame is a Go function in a stack trace from Chromium or Firefox.
	browserFrame = regexp.MustCompile(`\.(\w+)(?: \(wasm:|@)`)
)

// accident recognises an endless loop, runaway memory, endless recursion and a panic.
func (e Ending) accident(output string, files map[string]string) (r Report, found bool) {
	looping := e.Looping
	if m := stillLooping.FindStringSubmatch(output); m != nil {
		looping = m[1]
	}
	if at := outOfMemory.FindStringIndex(output); at != nil {
		r.Summary = fmt.Sprintf("Stopped: the program's memory grew past %d MiB. Is there a loop that cannot end, or data that only grows?", MostMemory>>20)
		r.Problems = firstPlace(output[at[0]:], files, "it was here when the memory ran out")
	} else if tooDeep.MatchString(output) {
		r.Summary = "Stopped: the calls went too deep. Does a function call itself without end?"
		r.Problems = deepest(output, files)
	} else if at := panicked.FindStringSubmatchIndex(output); at != nil {
		r.Summary = "The program panicked."
		r.Problems = firstPlace(output[at[0]:], files, output[at[2]:at[3]])
		r.Details = strings.TrimSpace(output[at[0]:])
	} else if e.How == "stuck" || looping != "" {
		r.Summary = "Stopped: the program ran for seconds and never waited. Is there a loop that cannot end?"
		r.Problems = firstPlace(looping, files, "it was in this loop")
	} else if e.How == "crash" {
		r.Summary, r.Details = "The browser stopped the program.", output
	}
	return r, r.Summary != ""
}

// firstPlace finds the first line that text names in the reader's files.
func firstPlace(text string, files map[string]string, remark string) []Problem {
	for _, m := range place.FindAllStringSubmatch(text, -1) {
		for name := range files {
			if name == m[1] || path.Base(name) == m[1] {
				return []Problem{{File: name, Line: number(m[2]), Text: remark}}
			}
		}
	}
	return nil
}

// deepest finds a function of the reader's that is in a browser's stack trace twice.
func deepest(trace string, files map[string]string) []Problem {
	seen := map[string]int{}
	for _, m := range browserFrame.FindAllStringSubmatch(trace, -1) {
		if seen[m[1]]++; seen[m[1]] != 2 {
			continue
		}
		declaration := regexp.MustCompile(`(?m)^func (\(.*?\) )?` + m[1] + `\(`)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if at := declaration.FindStringIndex(files[name]); at != nil {
				return []Problem{{File: name, Line: 1 + strings.Count(files[name][:at[0]], "\n"), Text: m[1] + " was called again and again"}}
			}
		}
	}
	return nil
}

// framing matches the lines that -test.v=test2json marks, and go tool test2json reads.
var framing = regexp.MustCompile(`^(?:=== (RUN)|--- (PASS|FAIL|SKIP):) +(\S+)`)

// replay matches a scene's advice for the command line.
var replay = regexp.MustCompile(`\n *to see seed .*`)

// Judge reads the output of the checks of name, whose files are in dir.
func (e Ending) Judge(name, dir string, files map[string]string) Report {
	var result verdict.Result
	output := root.ReplaceAllString(e.Output, "$1$3")
	for line := range strings.Lines(output) {
		printed, marked, isMarked := strings.Cut(line, "\x16")
		result.Record(verdict.Event{Action: "output", Output: printed}, nil)
		if m := framing.FindStringSubmatch(marked); isMarked && m != nil {
			result.Record(verdict.Event{Action: strings.ToLower(m[1] + m[2]), Test: m[3]}, nil)
		}
	}
	if e.Code == 0 {
		result.Record(verdict.Event{Action: "pass"}, nil)
	} else {
		result.Record(verdict.Event{Action: "fail"}, nil)
	}
	r := Report{Good: result.Finished(), Facts: result.Facts, Details: replay.ReplaceAllString(strings.Join(result.Details(dir), "\n"), "")}
	if r.Summary = name + " " + result.Summary() + "."; result.Status == verdict.Skipped {
		r.Summary = name + " could not be checked here."
	}
	if !r.Good {
		accident, _ := e.accident(output, files)
		r.Summary = strings.TrimSpace(name + " does not pass yet. " + accident.Summary)
		if r.Problems = accident.Problems; r.Problems == nil {
			blame, _, _ := strings.Cut(r.Details, "the last calls") // which are a history, and not the fault
			r.Problems = firstPlace(blame, files, "the check names this line")
		}
		if tooDeep.MatchString(output) || outOfMemory.MatchString(output) {
			r.Details = "" // pages of the runtime's own frames
		}
	}
	return r
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // no digits are 0
	return n
}
