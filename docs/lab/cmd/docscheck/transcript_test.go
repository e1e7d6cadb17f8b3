package main

import (
	"strings"
	"testing"

	"eventloop/docs/lab/internal/labtest"
)

func console(directive string, lines ...string) string {
	return "<!-- transcript: " + directive + " -->\n'''console\n" + strings.Join(lines, "\n") + "\n'''\n\n"
}

func TestTranscripts(t *testing.T) {
	server := console("terminal=a", "$ make step01", "listening on 127.0.0.1:7101")
	checkAll(t, []pageCase{
		{"right", console("", "$ echo a; echo b", "a", "b", "", `$ echo \`, "  c", "c"), ""},
		{"wrong", console("", "$ echo 41", "42"), "the page shows:\n      42\n    it printed:\n      41"},
		{"a line too many", console("", "$ seq 2", "1"), "printed more"},
		{"a line too few", console("", "$ seq 1", "1", "2"), "printed something else"},
		{"elided", console("", "$ seq 100 109", "100", "...", "1...8", "109", "..."), ""},
		{"elided and wrong", console("", "$ seq 9", "...", "8"), "printed more"},
		{"an erased progress line", console("", `$ printf "wait\r\033[K\ndone\n"`, "done"), ""},
		{"exit status", console("", "$ false"), "exit status 1"},
		{"expected failure", console("fails", "$ false"), ""},
		{"ports and timings vary", console("", "$ echo 127.0.0.1:50001 1.5ms 10:00:01", "127.0.0.1:41234 80.25µs 23:59:59"), ""},
		{"a step's port does not", console("", "$ echo 127.0.0.1:7101", "127.0.0.1:7102"), "something else"},
		{"nor a setting", console("", "$ echo idle 30s", "idle 10s"), "something else"},
		{"figures vary", console("figures", "$ echo used 1,200 KiB ██", "used   3.5 MiB █"), ""},
		{"their words do not", console("figures", "$ echo used 1", "freed 1"), "something else"},
		{"vary names its lines", console("vary=pid", "$ echo pid 1; echo 2", "pid 77", "3"), "something else"},
		{"the book's ports are left free", console("", `$ test 7101 -gt 19999 -a 7101 = $((PORTBASE + 1))`), ""},
		{"typing", console("", "$ tr a-z A-Z", "hello⏎", "HELLO"), ""},
		{"typing waits for an elided greeting", console("", "$ sleep 0.2; echo hi; cat; echo bye", "...", "x⏎", "x"), ""},
		{"typing at a prompt", console("", `$ read -p "Which (a or b): " x; echo got $x`, "Which (a or b): b⏎", "got b"), ""},
		{"only Enter at a prompt", console("", `$ read -p "Go (or not): " x; echo [$x]`, "Go (or not): ⏎", "[]"), ""},
		{"a terminal is continued", server + console("", "$ true") + console("terminal=a", "x ⏎", "x", "^C"), ""},
		{"quiet hears a reply", server + console("terminal=a quiet", "x⏎"), "printed more"},
		{"stop ends it", server + console("stop=a", "$ true") + console("terminal=a", "x⏎"), "no earlier block"},
		{"misspelt word", console("slwo", "$ true"), `"slwo" is not`},
		{"skip needs a reason", console("skip", "$ true"), "the reason"},
		{"learner's answers", console("", "$ make exercise"), "reader's work"},
		{"step on its default port", console("", "$ go run ./step01-blocking-io"), "reader's port"},
	})
}

func TestRedisClientMustNameOneOfTheBooksPorts(t *testing.T) {
	for command, safe := range map[string]bool{
		"redis-cli": false, "redis-cli flushall": false, "echo ping | redis-cli": false, "redis-cli -p 6379": false,
		"redis-cli -p 7107 ping": true, "redis-cli --version": true, "cat docs/08-redis-server.md": true,
	} {
		if err := checkSafety(command); (err == nil) != safe {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestRedisPromptIsTypedAt(t *testing.T) {
	labtest.Need(t, "redis-cli")
	labtest.Need(t, "redis-server")
	page := console("terminal=server", `$ redis-server --bind 127.0.0.1 --port 7107 --save ""`, "...", "...Ready to accept...") +
		console("", "$ redis-cli -p 7107", "127.0.0.1:7107> SET a 1", "OK", "127.0.0.1:7107> INCR a", "(integer) 2")
	checkAll(t, []pageCase{
		{"right answer", page, ""},
		{"wrong answer", strings.Replace(page, "(integer) 2", "(integer) 3", 1), "something else"},
	})
}

func TestSkipsAreAnnouncedAndCIRefusesThem(t *testing.T) {
	needy := console("needs=no-such-program terminal=a", "$ false") + console("terminal=a", "more")
	if got := check(t, options{}, needy); got.failed || !strings.Contains(got.output, "2 transcripts skipped: needs no-such-program") {
		t.Errorf("outside CI:\n%s", got.output)
	}
	if got := check(t, options{ci: true}, needy); !got.failed {
		t.Errorf("in CI:\n%s", got.output)
	}
}

func TestSlowTranscriptsRunOnlyWhenAsked(t *testing.T) {
	page := console("slow", "$ false")
	if check(t, options{}, page).failed || !check(t, options{slow: true}, page).failed {
		t.Error("want it skipped by default, and run with -slow")
	}
}
