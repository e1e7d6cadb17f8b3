package lab

import (
	"os"
	"os/exec"
	"path/filepath"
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
	cmd := exec.CommandContext(t.Context(), "make", append([]string{"-n"}, strings.Fields(args)...)...)
	cmd.Dir, cmd.Env = root, append([]string{"PATH=" + os.Getenv("PATH")}, strings.Fields(environment)...)
	out, err := cmd.CombinedOutput()
	return strings.Join(strings.Fields(string(out)), " "), err
}

func TestMakePassesOnItsOptions(t *testing.T) {
	for _, c := range []struct{ environment, args, ending string }{
		{"", "run NAME=echo-loop", "-name 'echo-loop' -portbase 7100 --"},
		{"PORTBASE=8100", "run NAME=echo-loop", "-portbase 8100 --"},
		{"PORTBASE=8100", "run name=echo-loop portbase=9100 args=-help", "-name 'echo-loop' -portbase 9100 -- -help"},
		{"PORTBASE=8100", "connect step=1", "127.0.0.1:$((8100 + 1))"},
		{"", "exercise step=3 Watch=1", "check -step '3' -watch '1'"},
		{"", "hint name=dispatch level=2", "hint -name 'dispatch' -level '2'"},
		{"", "hint STAGE=3 DIR=mine", "hint -stage '3' -dir 'mine'"},
		{"", "check addr=127.0.0.1:9", "-addr '127.0.0.1:9'"},
		{"", "hint name=$(PORTBASE)", "-name '$(PORTBASE)'"},
		{"NAME=laptop name=laptop args=-x", "exercise", "exercise check"},
		{"", "doctor exercises", "exercise list"},
		{"", "stage stage=3 DIR=mine WATCH=1", "stage -stage '3' -dir 'mine' -watch '1'"},
		{"", "check CMD=a#b,c'd", `-cmd 'a#b,c'\''d'`},
		{"", "demo STEP=3 DIR=mine", "demo -step '3' -dir 'mine'"},
		{"", "step03 GOFLAGS=-v CGO_ENABLED=0 PORTBASE=8100", "$((8100 + 3))"},
		{"", "test STEP=3 RACE=", "go test ./step03-select/..."},
		{"HOME=/home/ada", "new DIR=~/loop", "new -dir '/home/ada/loop'"},
		{"PWD=/stale", "new DIR=loop", "new -dir 'loop'"},
		{"PWD=/home/ada", "-s -C . new DIR=loop", "new -dir '/home/ada/loop'"},
		{"PWD=/home/ada", "-s -C . new DIR=/loop", "new -dir '/loop'"},
	} {
		if got, err := dryRun(t, c.environment, c.args); err != nil || !strings.HasSuffix(got, c.ending) {
			t.Errorf("%s make %s: got %q and %v, want it to end with %q", c.environment, c.args, got, err, c.ending)
		}
	}
}

func TestMakeRefusesAMistakeBeforeItRunsAnything(t *testing.T) {
	for args, want := range map[string]string{
		"exercise echo-loop":  "make exercise NAME=echo-loop",
		"exercise 3":          "make exercise STEP=3",
		"hint dispatch":       "make hint NAME=dispatch",
		"run step03":          "make run STEP=step03",
		"demo 3":              "make demo STEP=3",
		"trace redis":         "make trace STEP=redis",
		"connect 127.0.0.1:9": "make connect ADDR=127.0.0.1:9",
		"book now":            "make help",
		"stage 3":             "make stage STAGE=3",
		"stage CMD=ruby a.rb": "make stage CMD='ruby a.rb'",
		"run docs":            "make run DIR=docs",
		"run STPE=3":          "does not take STPE=; did you mean STEP=?",
		"run port=8000":       "did you mean PORTBASE=?",
		"stage STEP=3":        "did you mean STAGE=?",
		"demo STEP=3 LEVEL=2": "does not take LEVEL=. It takes STEP=, NAME=",
		"doctor STEP=3":       "It takes no options",
		"bench kernel=model":  "measures the real kernel",
		"run KERNEL=bsd":      `there is no kernel "bsd"`,
		"run STEP=8":          `there is no step "8"`,
		"run PORTBASE=high":   "not a port number",
	} {
		if got, err := dryRun(t, "", args); err == nil || !strings.Contains(got, want) || strings.Contains(got, "build") {
			t.Errorf("make %s: got %q and %v, want only a refusal with %q", args, got, err, want)
		}
	}
}

func TestMakeUsesTheModelWhenAskedOrWhenTheSystemLacksEpoll(t *testing.T) {
	for _, c := range []struct{ system, args, want string }{
		{"Linux", "step04", "real"},
		{"Linux", "test", "real"},
		{"Linux", "run KERNEL=Model", "model"},
		{"Linux", "test KERNEL=model", "model"},
		{"Darwin", "step03", "real"},
		{"Darwin", "step05 ARGS=-backend=kqueue", "real"},
		{"Darwin", "step05 ARGS=-backend=epoll", "model"},
		{"Darwin", "run STEP=4", "model"},
		{"Darwin", "test STEP=4", "model"},
		{"Darwin", "test", "model"},
		{"Darwin", "step04 KERNEL=real", "Darwin has no epoll"},
	} {
		bin := t.TempDir()
		steptest.Must(t, os.WriteFile(filepath.Join(bin, "uname"), []byte("#!/bin/sh\necho "+c.system), 0o777))
		got, err := dryRun(t, "PATH="+bin+":"+os.Getenv("PATH"), c.args)
		if err == nil {
			got = map[bool]string{false: "real", true: "model"}[strings.Contains(got, "-overlay")]
		}
		if !strings.Contains(got, c.want) || (err != nil) == (c.want == "real" || c.want == "model") {
			t.Errorf("make %s on %s: got %q and %v, want %q", c.args, c.system, got, err, c.want)
		}
	}
}
