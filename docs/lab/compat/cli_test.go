package compat

import (
	"context"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/labtest"
	"eventloop/docs/lab/internal/proc"
)

// A tool is redis-cli or redis-benchmark, aimed at a fresh step 07.
type tool struct {
	t                   *testing.T
	program, addr, port string
}

func newTool(t *testing.T, name string) tool {
	t.Helper()
	program, addr := labtest.Need(t, name), startServer(t)
	_, port, err := net.SplitHostPort(addr)
	must(t, err)
	return tool{t, program, addr, port}
}

func (cli tool) run(input string, args ...string) string {
	cli.t.Helper()
	return output(cli.t, input, cli.program, append([]string{"-p", cli.port}, args...)...)
}

// follow starts a mode that never ends, and returns a way to wait for its output.
func (cli tool) follow(args ...string) (await func(text string)) {
	cli.t.Helper()
	ctx, cancel := context.WithTimeout(cli.t.Context(), patience)
	cli.t.Cleanup(cancel)
	process, err := proc.Spawn(ctx, exec.Command(cli.program, append([]string{"-p", cli.port}, args...)...))
	must(cli.t, err)
	cli.t.Cleanup(process.Stop)
	return func(text string) {
		cli.t.Helper()
		must(cli.t, process.Await(ctx, func(printed string) bool { return strings.Contains(printed, text) }))
	}
}

func TestRedisCLIWorksUnchanged(t *testing.T) {
	for _, protocol := range []string{"-2", "-3"} {
		cli := newTool(t, "redis-cli")
		got := cli.run("set Greeting \"hello there\" ex 60\nget Greeting\nget nothing\nmulti\nincr n\nincr n\nexec\n",
			protocol, "--no-raw")
		want := "OK\n\"hello there\"\n(nil)\nOK\nQUEUED\nQUEUED\n1) (integer) 1\n2) (integer) 2\n"
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("redis-cli %s (-want +got):\n%s", protocol, diff)
		}

		await := cli.follow(protocol, "subscribe", "news")
		await("subscribe\nnews\n1\n")
		cli.run("", "publish", "news", "extra")
		await("message\nnews\nextra\n")

		pushOnceBlocked(t, cli.addr)
		if got := cli.run("", protocol, "blpop", "jobs", "0"); got != "jobs\nfirst\n" {
			t.Errorf("BLPOP printed %q", got)
		}
	}
}

func TestRedisCLIPipesInBulk(t *testing.T) {
	cli := newTool(t, "redis-cli")
	report := cli.run(strings.Repeat("INCR n\r\n", 100_000), "--pipe")
	if count := cli.run("", "get", "n"); !strings.Contains(report, "errors: 0, replies: 100000") || count != "100000\n" {
		t.Errorf("n is %q after:\n%s", count, report)
	}
}

func TestRedisCLIScansEveryKeyOnce(t *testing.T) {
	cli := newTool(t, "redis-cli")
	var want []string
	var sets strings.Builder
	for i := range 3000 {
		want = append(want, "key"+strconv.Itoa(i))
		sets.WriteString("MSET " + want[i] + " v other" + want[i] + " v\r\n")
	}
	cli.run(sets.String(), "--pipe")
	if diff := cmp.Diff(sorted(want), sorted(strings.Fields(cli.run("", "--scan", "--pattern", "key*")))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRedisBenchmarkRunsWithoutAWarning(t *testing.T) {
	report := newTool(t, "redis-benchmark").run("", "-n", "2000", "-P", "16", "--csv",
		"-t", "ping,set,get,incr,lpush,rpush,lpop,rpop,lrange_100,mset")
	if !strings.Contains(report, "MSET") {
		t.Errorf("it did not reach its last test:\n%s", report)
	}
}
