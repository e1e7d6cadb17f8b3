package main

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"eventloop/docs/lab/internal/manuscript"
)

const (
	redisPrompt = `(?:127\.0\.0\.1|localhost):\d+(?:\[\d+\])?(?:\([\w ]+\))?>`
	enterKey    = "⏎"
)

var (
	redisLine = regexp.MustCompile(`^(` + redisPrompt + `) (.+)`)
	// A line that ends in the Enter key, perhaps after a prompt such as "Which (a or b):".
	typedLine = regexp.MustCompile(`^(?:(.*\):) ?)?(.*)`)
)

// A transcript is a console block with its directive understood.
type transcript struct {
	manuscript.Block
	terminal string
	wait     time.Duration
	actions  []action
}

// An action is one line of a transcript: something to do, to see, or both.
type action struct {
	line    int
	command string // a command to start
	prompt  string // a prompt to wait for before typing
	keys    string // keys to press
	shows   string // a line that then appears
}

func parseTranscript(b manuscript.Block) (transcript, error) {
	t := transcript{Block: b, terminal: b.Option("terminal")}
	if b.Kind != "transcript" {
		t.Directive = manuscript.Directive{}
	}
	if err := t.Allow("skip", "needs", "terminal", "stop", "wait", "vary"); err != nil {
		return t, err
	}
	for _, word := range t.Words {
		if !slices.Contains([]string{"slow", "figures", "fails", "quiet"}, word) {
			return t, fmt.Errorf(`%q is not slow, figures, fails or quiet; to skip, write skip="the reason"`, word)
		}
	}
	if t.Option("skip") != "" {
		return t, nil
	}
	if wait := t.Option("wait"); wait != "" {
		var err error
		if t.wait, err = time.ParseDuration(wait); err != nil {
			return t, err
		}
	}

	lines := strings.Split(strings.TrimSuffix(b.Code, "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		a := parseAction(strings.TrimRight(lines[i], " "))
		a.line = b.Line + 1 + i
		for strings.HasSuffix(a.command, `\`) && i+1 < len(lines) {
			i++
			a.command += "\n" + lines[i]
		}
		if err := checkSafety(a.command); err != nil {
			return t, err
		}
		t.actions = append(t.actions, a)
	}
	if t.actions[0].command == "" && t.terminal == "" {
		return t, errors.New("a console block starts with `$ COMMAND`, unless terminal=NAME continues an earlier one")
	}
	return t, nil
}

func parseAction(line string) action {
	if command, ok := strings.CutPrefix(line, "$ "); ok {
		return action{command: command}
	}
	if rest, ok := strings.CutPrefix(line, "^C"); ok {
		return action{keys: ctrlC, shows: rest}
	}
	if line == "^D" {
		return action{keys: ctrlD}
	}
	typed, isTyped := strings.CutSuffix(line, enterKey)
	typed = strings.TrimRight(typed, " ")
	m := redisLine.FindStringSubmatch(typed)
	if m == nil && isTyped {
		m = typedLine.FindStringSubmatch(typed)
	}
	if m == nil {
		return action{shows: line}
	}
	return action{prompt: m[1], keys: m[2] + "\n", shows: typed}
}

var (
	// These read or write a learner's answers, rewrite the tree, or run the checker again.
	unsafeTarget = regexp.MustCompile(`^(exercises?|reset|new|stages?|catchup|grade|traces|dist|docs-\w+|test)$`)
	redisClient  = regexp.MustCompile(`\b(?:redis|valkey)-(?:cli|benchmark|server)( [^;&|]*|[;&|]|$)`)
	choosesPort  = regexp.MustCompile(`(?:-p|--port) 710\d\b|-addr[ =]|\s(-h|--?help|--version)\s*$`)
)

// checkSafety refuses commands that would meet the reader's own work.
func checkSafety(command string) error {
	for _, args := range captures(makeCommand, command) {
		for word := range strings.FieldsSeq(args) {
			oneStep := word == "test" && strings.Contains(args, "STEP=")
			runsAnswer := word == "run" && strings.Contains(args, "NAME=")
			if unsafeTarget.MatchString(word) && !oneStep || runsAnswer {
				return fmt.Errorf(`make %s depends on the reader's work, or changes it; mark the block skip="the reason"`, word)
			}
		}
	}
	for _, m := range stepCommand.FindAllStringSubmatch(command, -1) {
		if !choosesPort.MatchString(m[2]) {
			return fmt.Errorf("%s would take the reader's port; start it with make, or give it -addr", m[1])
		}
	}
	for _, m := range redisClient.FindAllStringSubmatch(command, -1) {
		if !choosesPort.MatchString(m[1]) {
			return fmt.Errorf("`%s` could reach the reader's own Redis; give it a port from 7100 to 7109", m[0])
		}
	}
	return nil
}

// missing returns the first of the transcript's needs that this machine lacks.
func (t transcript) missing() string {
	for need := range strings.SplitSeq(t.Option("needs"), ",") {
		need = strings.TrimSpace(need)
		if strings.EqualFold(need, "linux") {
			if runtime.GOOS != "linux" {
				return needsLinux
			}
		} else if _, err := exec.LookPath(need); err != nil && need != "" {
			return "needs " + need
		}
	}
	return ""
}

const needsLinux = "needs Linux, which the dev container has"

// measured reports whether the numbers in a line of output may vary.
func (t transcript) measured(line string) bool {
	return t.Has("figures") || slices.ContainsFunc(t.Options["vary"], func(text string) bool {
		return strings.Contains(line, text)
	})
}

// patience bounds a command that keeps printing, but never the right thing.
func (t transcript) patience() time.Duration {
	if t.Has("slow") {
		return 10 * time.Minute
	}
	return 2 * longestSilence
}
