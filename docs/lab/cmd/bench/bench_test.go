package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
	"eventloop/docs/lab/internal/report"
)

func root(t *testing.T) string {
	t.Helper()
	dir, err := course.Root()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func prepared(t *testing.T, o options) *bench {
	t.Helper()
	steptest.NeedLinux(t)
	b, err := prepare(t.Context(), o, io.Discard, root(t), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestEveryCaseGetsRightAnswersFromEveryServer(t *testing.T) {
	labtest.Need(t, "redis-server")
	labtest.Need(t, loadProgram)
	// One depth of pipeline stands for the three.
	all := slices.Concat(heavyCases, mainCases[2:], wideCases)
	b := prepared(t, options{run: strings.Join(names(all), ","), peers: "redis,gnet,net", rounds: 1, scale: 0.002})
	for _, c := range b.cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r, err := b.runCase(t.Context(), c)
			if err != nil {
				t.Fatal(err)
			}
			if len(r.samples) < len(r.rows)*len(r.peers) {
				t.Errorf("a figure is missing:\n%s", r.text())
			}
		})
	}
}

func TestTheLearnersServerIsMeasuredWithNothingElseInstalled(t *testing.T) {
	if !course.HasAnswers("../../../..") {
		t.Skip("skipped: this copy of the course has no answers")
	}
	goTool, err := exec.LookPath("go")
	steptest.Must(t, err)
	onlyGo := t.TempDir()
	steptest.Must(t, os.Symlink(goTool, filepath.Join(onlyGo, "go")))
	t.Setenv("PATH", onlyGo)
	b := prepared(t, options{dir: "docs/answers/myloop", rounds: 1, scale: 0.1})
	r, err := b.runCase(t.Context(), b.cases[0])
	steptest.Must(t, err)
	if diff := cmp.Diff([]string{yours, ours}, names(r.peers)); diff != "" || r.median("pipeline 64", yours) <= 0 {
		t.Errorf("%s\n%s", diff, r.text())
	}
}

func TestTheWorstPauseIsAsLongAsTheServerStalls(t *testing.T) {
	const stall = 30 * time.Millisecond
	near, far := net.Pipe()
	defer near.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		for i, delay := range []time.Duration{0, stall, 0} {
			_, _ = far.Read(make([]byte, 100))
			if time.Sleep(delay); i == 2 {
				stop()
			}
			_, _ = io.WriteString(far, ping.want)
		}
	}()
	if worst, err := slowestPing(ctx, &client{Conn: near, in: bufio.NewReader(near)}); err != nil || worst < stall {
		t.Errorf("the worst pause was %v, with error %v; want %v or more", worst, err, stall)
	}
}

func TestPublishWritesTheReadmesFigures(t *testing.T) {
	b := &bench{options: options{publish: true}, root: t.TempDir(), servers: []peer{knownPeers[0], knownPeers[3]}}
	readme := filepath.Join(b.root, "README.md")
	steptest.Must(t, course.WriteFile(readme, []byte("<!-- measured: headlines -->\n<!-- /measured -->\n")))
	done := map[string]*results{}
	for i, s := range headlines {
		done[s.benchCase] = made(benchCase{}, s.row, map[string][]float64{ours: {float64(1000 + i)}})
	}
	steptest.Must(t, b.writeHeadlines(done))
	got, err := os.ReadFile(readme)
	if want := "otherwise idle (ms) | 1,004 |\n"; err != nil || !strings.Contains(string(got), want) {
		t.Errorf("error %v, and no %q in:\n%s", err, want, got)
	}
}

func TestEveryCommandOfStep07IsTimed(t *testing.T) {
	b := prepared(t, options{run: "commands", peers: "none", rounds: 1, scale: 1})
	server, err := b.servers[0].start(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	c, err := dial(server.Addr)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if err := c.pipeline(1, 1, same(askLoosely("get", "COMMAND"))); err != nil {
		t.Fatal(err)
	}
	timed := array("QUIT") // in the churn case
	for _, command := range commands() {
		timed += command.call(0).request
	}
	// An entry opens with its name and its arity.
	known := regexp.MustCompile(`\*\d+\r\n\$\d+\r\n(\w+)\r\n:`).FindAllStringSubmatch(string(c.reply), -1)
	if len(known) < 40 {
		t.Fatalf("found only %d commands in %.200q", len(known), c.reply)
	}
	for _, name := range known {
		if !strings.Contains(timed, bulk(strings.ToUpper(name[1]))) {
			t.Errorf("%s has no row in case_commands.go", name[1])
		}
	}
}

func TestWrongReplyIsAnError(t *testing.T) {
	for reply, c := range map[string]call{
		bulk(value(2)):  getKey(1),
		"$-1\r\n":       getKey(1),
		"$10\r\nv:0":    getKey(1),
		array("a", "c"): ask(array("a", "b"), "MGET", "x", "y"),
		"-ERR a:b\r\n":  askLoosely(":", "DBSIZE"),
	} {
		client := &client{in: bufio.NewReader(strings.NewReader(reply))}
		if client.expect(c) == nil {
			t.Errorf("%q passed as the reply to %q", reply, c.request)
		}
	}
}

func TestServerThatForgetsItsSetsIsCaught(t *testing.T) {
	ours, theirs := net.Pipe()
	defer ours.Close()
	go func() {
		reply := integer(1000)
		for buf := make([]byte, 100); ; reply = bulk("old") {
			if _, err := theirs.Read(buf); err != nil {
				return
			}
			_, _ = io.WriteString(theirs, reply)
		}
	}()
	trial := &trial{client: &client{Conn: ours, in: bufio.NewReader(ours)}}
	trial.checkOverwritten(1000, 100_000)
	if trial.err == nil || !strings.Contains(trial.err.Error(), "0 of 1000 keys hold the new value") {
		t.Errorf("got %v", trial.err)
	}
}

func made(c benchCase, row string, samples map[string][]float64) *results {
	r := &results{benchCase: c, samples: map[cell][]float64{}}
	for _, p := range knownPeers {
		for _, sample := range samples[p.name] {
			r.add(row, p.name, sample)
		}
		if samples[p.name] != nil {
			r.peers = append(r.peers, p)
		}
	}
	return r
}

func TestTablesFitATerminal(t *testing.T) {
	noisy := []float64{8000, 9000, 12_000}
	for _, r := range []*results{
		made(loadCase(1), meanCPU,
			map[string][]float64{ours: noisy, redis: noisy, valkey: noisy, "gnet": noisy, "net": noisy}),
		made(blockedCase, "block, mixed timeouts", map[string][]float64{ours: noisy, redis: noisy, valkey: noisy}),
	} {
		for line := range strings.SplitSeq(r.text(), "\n") {
			if utf8.RuneCountInString(line) > report.Width {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

func TestBadOptionsAreRefusedBeforeAnythingRuns(t *testing.T) {
	for want, o := range map[string]options{
		`no case "p65"`:    {run: "P64, p65", rounds: 1, scale: 1},
		`no server "keyd"`: {peers: "keyd", rounds: 1, scale: 1},
		"-rounds":          {rounds: -1, scale: 1},
		"DIR goes without": {dir: "myloop", run: "p1", scale: 1},
		"-rows":            {rows: "(", rounds: 1, scale: 1},
		"-publish needs":   {publish: true, rounds: 1, scale: 1},
	} {
		if _, err := prepare(t.Context(), o, io.Discard, "", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPageHasASectionForEveryCase(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(root(t), "docs", "benchmarks.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range allCases {
		if !strings.Contains(string(page), "<!-- measured: "+c.name+" -->") {
			t.Errorf("there is nowhere to publish %s", c.name)
		}
	}
}
