package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/term"
)

// outcome is what came of checking one page in a copy of testdata/repo.
type outcome struct {
	failed bool
	output string
	page   string
}

// check takes a page written with ' for each backtick, which Go cannot quote.
func check(t *testing.T, opts options, page string) outcome {
	t.Helper()
	root := t.TempDir()
	file := filepath.Join(root, "page.md")
	err := errors.Join(
		os.CopyFS(root, os.DirFS("testdata/repo")),
		os.WriteFile(file, []byte(strings.ReplaceAll(page, "'", "`")), 0o666),
	)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	verdict := run(t.Context(), root, opts, &out)
	if verdict != nil && !errors.Is(verdict, term.ErrReported) {
		t.Fatal(verdict)
	}
	after, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{verdict != nil, out.String(), strings.ReplaceAll(string(after), "`", "'")}
}

// A pageCase passes if complaint is empty, and otherwise fails with it.
type pageCase struct{ name, page, complaint string }

func checkAll(t *testing.T, cases []pageCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := check(t, options{}, c.page)
			if got.failed != (c.complaint != "") || !strings.Contains(got.output, c.complaint) {
				t.Errorf("want complaint %q, got:\n%s", c.complaint, got.output)
			}
		})
	}
}

const source = "step01-blocking-io/server.go"

func TestSyncWritesWhatTheDirectiveNames(t *testing.T) {
	for args, want := range map[string]string{
		`large server`:                         "const (\n\tsmall = 1\n\tlarge = 2\n)\n\ntype server struct{}\n",
		`server.serve +doc to="func"`:          "// serve never returns.\nfunc (s *server) serve() {\n",
		`serve block="if ready"`:               "if ready() {\n\tread()\n} else {\n\twait()\n}\n",
		`serve block="switch"`:                 "switch state {\ncase open:\n\twrite()\n}\n",
		`serve block="case open"`:              "case open:\n\twrite()\n",
		`serve from="done()"`:                  "\tdone()\n}\n",
		`serve from="wait()" until="switch"`:   "\twait()\n}\n",
		`from="package" until="import \"flag"`: "",
	} {
		directive := "<!-- listing: " + source + " " + args + " -->\n"
		got := check(t, options{sync: true}, directive)
		if want == "" {
			if !got.failed || got.page != directive {
				t.Errorf("%s: a range that matches nothing was accepted:\n%s", args, got.page)
			}
			continue
		}
		if diff := cmp.Diff(directive+"'''go\n// "+source+"\n"+want+"'''\n", got.page); diff != "" {
			t.Errorf("%s (-want +got):\n%s", args, diff)
		}
	}
}

func TestSyncedPagePassesAndKeepsItsProse(t *testing.T) {
	page := "1. Item\n\n   <!-- listing: " + source + " serve -->\n   '''go\n   stale\n   '''\n\n" +
		"> <!-- listing: " + source + " small -->\n\n<!-- diff: 02 server.go server -->\n\nThe end.\n"
	synced := check(t, options{sync: true}, strings.ReplaceAll(page, "\n", "\r\n")).page
	for _, want := range []string{"   \tfor {\n", "> \tsmall = 1\n", "+type server struct{ clients []int }\n", "The end."} {
		if !strings.Contains(synced, want) {
			t.Errorf("no %q in:\n%s", want, synced)
		}
	}
	if got := check(t, options{}, synced); got.failed {
		t.Errorf("%s\n%s", got.output, synced)
	}
}

func TestSyncLeavesOtherBlocksAlone(t *testing.T) {
	for _, block := range []string{"'''text\nprecious\n'''\n", "'''go\nunclosed\n\nprecious\n"} {
		page := "<!-- listing: " + source + " small -->\n" + block
		if got := check(t, options{sync: true}, page); !got.failed || got.page != page {
			t.Errorf("the page became:\n%s", got.page)
		}
	}
}

func TestListings(t *testing.T) {
	checkAll(t, []pageCase{
		{"drift is explained to a learner", "<!-- listing: " + source + " server -->\n'''go\nx\n'''", "editing the steps"},
		{"unknown name lists the known", "<!-- listing: " + source + " gone -->", "server.serve"},
		{"unknown option", "<!-- listing: " + source + " serve form=x -->", "no option form="},
		{"unmarked Go", "text\n\n'''go\nx\n'''", "page.md:3: put <!-- listing"},
		{"sketch", "<!-- sketch -->\n'''go\nx\n'''", ""},
		{"buried directive", "<details>\n<!-- listing: " + source + " -->\n'''go\nx\n'''", "line of its own"},
	})
}

func TestLinks(t *testing.T) {
	checkAll(t, []pageCase{
		{"GitHub's slugs", "[a](other.md#the-epoll_wait-call-what--why) [b](other.md#again-1) [c](other.md#here)", ""},
		{"folders, lines and the web", "[a](step02-busy-poll/) [b](" + source + "#L3-L9) [c](https://example.com/x)", ""},
		{"dead file", "one\n[a](gone.md)", "page.md:2: dead link gone.md"},
		{"dead image", "![a](gone.svg)", "no gone.svg"},
		{"dead HTML image", `<img src="gone.svg">`, "no gone.svg"},
		{"dead anchor", "[a](other.md#again-2)", "#again-1"},
		{"dead line", "[a](" + source + "#L999)", "no line #L999"},
		{"built file", "[a](docs/_site/index.html)", "is built"},
	})
}

func TestNames(t *testing.T) {
	checkAll(t, []pageCase{
		{"real ones", "'make step01 ARGS=-threads', 'make stepNN', '-threads', '-race', 'TestEcho', 'make([]byte, 1)'", ""},
		{"target", "'make walk'", "no target walk"},
		{"target in a skipped transcript", "<!-- transcript: skip=why -->\n'''console\n$ make walk\n'''", "no target walk"},
		{"variable", "'make run STPE=01'", "make run does not take STPE="},
		{"another target's option", "'make step01 STEP=01'", "make step01 does not take STEP="},
		{"settings", "'make step01 GOFLAGS=-v PORTBASE=7200'", ""},
		{"step", "'make run STEP=09'", "no step"},
		{"another step's flag", "'''sh\nmake run STEP=2 ARGS=\"-threads\"\n'''", "step 02 has no flag -threads"},
		{"flag to go run", "'go run ./step01-blocking-io -edge'", "step 01 has no flag -edge"},
		{"lone flag", "'-thread'", "flag -thread"},
		{"test", "'TestEch'", "no Go test called TestEch"},
		{"path", "'step01-blocking-io/gone.go'", "no step01-blocking-io/gone.go"},
		{"excused", "<!-- unchecked: walk TestMine -->\n\n'make walk', 'TestMine'", ""},
	})
}
