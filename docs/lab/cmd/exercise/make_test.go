package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
)

// dryRun returns what make would run, given this environment and no enclosing make's.
func dryRun(t *testing.T, environment, args string) (string, error) {
	t.Helper()
	root, err := course.Root()
	steptest.Must(t, err)
	cmd := exec.CommandContext(t.Context(), "make", append([]string{"-n"}, words(args)...)...)
	cmd.Dir, cmd.Env = root, append(words(environment), "PATH="+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	return strings.Join(words(string(out)), " "), err
}

func TestMakePassesOnItsOptions(t *testing.T) {
	for _, c := range []struct{ environment, args, ending string }{
		{"", "run NAME=echo-loop", "-name 'echo-loop' -portbase '7100' --"},
		{"PORTBASE=8100", "run NAME=echo-loop", "-portbase '8100' --"},
		{"PORTBASE=8100", "run name=echo-loop portbase=9100 args=-help", "-name 'echo-loop' -portbase '9100' -- -help"},
		{"PORTBASE=8100", "connect step=1", "127.0.0.1:$((8100 + 1))"},
		{"", "exercise step=3 Watch=1", "check -step '3' -watch '1'"},
		{"", "hint name=dispatch level=2", "hint -name 'dispatch' -level '2'"},
		{"", "check addr=127.0.0.1:9", "-addr '127.0.0.1:9'"},
		{"", "hint name=$(PORTBASE)", "-name '$(PORTBASE)'"},
		{"NAME=laptop name=laptop args=-x", "exercise", "exercise check"},
		{"", "doctor exercises", "exercise list"},
	} {
		if got, err := dryRun(t, c.environment, c.args); err != nil || !strings.HasSuffix(got, c.ending) {
			t.Errorf("%s make %s: got %q and %v, want it to end with %q", c.environment, c.args, got, err, c.ending)
		}
	}
}

func TestMakeRefusesAStrayWordBeforeItRunsAnything(t *testing.T) {
	for args, want := range map[string]string{
		"exercise echo-loop":  "make exercise NAME=echo-loop",
		"exercise 3":          "make exercise STEP=3",
		"hint dispatch":       "make hint NAME=dispatch",
		"run step03":          "make run STEP=step03",
		"demo 3":              "make demo STEP=3",
		"trace redis":         "make trace STEP=redis",
		"connect 127.0.0.1:9": "make connect ADDR=127.0.0.1:9",
		"book now":            "make help",
	} {
		if got, err := dryRun(t, "", args); err == nil || !strings.Contains(got, want) || strings.Contains(got, ".bin/") {
			t.Errorf("make %s: got %q and %v, want only a refusal with %q", args, got, err, want)
		}
	}
}
