package main

import (
	"html"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/playground"
)

// In these pages, ' stands for a backtick.
var fixture = map[string]string{
	"docs/README.md": "# The Book\n\nSkip to [two](02-busy-poll.md).\n\n## Steps\n\n" +
		"- [One](01-blocking-io.md)\n- [Two](02-busy-poll.md)\n- [Teach](workshop/)\n" +
		"- [Exercises](exercises.md)\n- [Stages](stages/)\n- [Glossary](glossary.md)\n",
	"docs/01-blocking-io.md": "# One\n\n## Questions\n\n<details>\n<summary>Why?</summary>\n\nBecause it is *non-blocking*: see 'epoll_wait'.\n\n</details>\n\n" +
		"<!-- listing: step01-blocking-io/server.go serve -->\n'''go\n// step01-blocking-io/server.go\n" +
		"func serve() { print(\"<img src=x>\") }\n'''\n\n![picture](img/a.svg) [on](02-busy-poll.md#questions)\n\n" +
		"![alone](img/a.svg)\n\n'''console\n$ make run\nlistening\n$ make connect\nhello⏎\nhello\n'''\n",
	"docs/02-busy-poll.md": "# Two\n\n## Questions\n\nA spinning '<b>core</b>'. [Try](../step02-busy-poll/exercises/a/README.md)\n\n" +
		"'''text\n" + strings.Repeat("wide ", 60) + "\n'''\n\n| a |\n|---|\n| " + strings.Repeat("x", 200) + " |\n",
	"docs/unlisted.md":          "# Unlisted\n\n[recorded](playground.md?show=kv&act=3#recordings)\n",
	"docs/workshop/README.md":   "# Teach\n\n[Guide](guide.md), [deck](slides/a.md)\n",
	"docs/workshop/guide.md":    "# Guide\n\nA spoiler.\n",
	"docs/workshop/slides/b.md": "# Second deck\n",
	"docs/exercises.md":         "# Exercises\n\n- [a](../step02-busy-poll/exercises/a/README.md)\n",
	"docs/stages/README.md":     "# Stages\n\n- [Listen](01.md)\n",
	"docs/stages/01.md":         "# Listen\n\nCall bind.\n\n'''sh\nmake new   # once\nmake stage\n'''\n",
	"docs/glossary.md": "# Glossary\n\n| Term | Meaning |\n|---|---|\n" +
		strings.Repeat("| Queue | See backlog |\n", 60) + "| Backlog | Waiting clients |\n",
	"myloop/README.md":                       "# private\n",
	"docs/mine/.myloop":                      "",
	"docs/mine/README.md":                    "# private\n",
	"step02-busy-poll/echo/echo.go":          "package echo\n",
	"docs/workshop/slides/a.md":              "# Deck\n",
	"docs/img/a.svg":                         `<svg xmlns="http://www.w3.org/2000/svg" width="760" height="9"><text font-size="19"/></svg>`,
	"step01-blocking-io/main.go":             "package main\n",
	"step01-blocking-io/server.go":           "package main\n\nfunc serve() { print(\"<img src=x>\") }\n",
	"step02-busy-poll/main.go":               "package main\n",
	"step02-busy-poll/server.go":             "package main\n\nvar spin int\n",
	"step02-busy-poll/exercises/a/README.md": "# Exercise\n\n[Back](../../../docs/02-busy-poll.md#questions) [hints](../../../docs/answers/a/HINTS.md)\n",
	"docs/answers/a/HINTS.md":                "# Hints\n\nspoiler\n",
	"step02-busy-poll/exercises/a/x.1.saved": "private",
}

func buildFixture(t *testing.T) (root string, site fs.FS) {
	t.Helper()
	root, repo := t.TempDir(), fstest.MapFS{}
	for name, text := range fixture {
		repo[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "'", "`"))}
	}
	if err := os.CopyFS(root, repo); err != nil {
		t.Fatal(err)
	}
	if err := build(t.Context(), root, nil); err != nil {
		t.Fatal(err)
	}
	return root, os.DirFS(filepath.Join(root, course.SiteDir))
}

func text(t *testing.T, site fs.FS, file string) string {
	t.Helper()
	content, err := course.AsText(fs.ReadFile(site, file))
	if err != nil {
		t.Error(err)
	}
	return content
}

// checkLinks follows every link from the front page to its file and anchor.
func checkLinks(t *testing.T, site fs.FS) {
	t.Helper()
	pages := map[string]string{"index.html": text(t, site, "index.html")}
	for queue := []string{"index.html"}; len(queue) > 0; queue = queue[1:] {
		for _, m := range linkAttribute.FindAllStringSubmatch(pages[queue[0]], -1) {
			file, anchor, local := manuscript.Resolve(queue[0], html.UnescapeString(m[2]))
			if !local || file == manuscript.PlayAddress { // which has tests of its own
				continue
			}
			_, seen := pages[file]
			if !seen {
				pages[file] = text(t, site, file)
			}
			isOurs := strings.Contains(pages[file], "data-top")
			if !seen && isOurs && path.Ext(file) == ".html" {
				queue = append(queue, file)
			}
			if anchor != "" && isOurs && !strings.Contains(pages[file], `="`+anchor+`"`) {
				t.Errorf("%s links to %s, which has no such anchor", queue[0], m[2])
			}
		}
	}
}

func TestEveryLinkWorksOffline(t *testing.T) {
	_, site := buildFixture(t)
	checkLinks(t, site)
}

func TestPagesShowWhatTheyShould(t *testing.T) {
	_, site := buildFixture(t)
	for _, c := range []struct{ page, want string }{
		{"01-blocking-io.html", `href="source/step01-blocking-io/server.go.html#L3"`},
		{"01-blocking-io.html", `<span class="string">&#34;&lt;img src=x&gt;&#34;</span>`},
		{"02-busy-poll.html", `href="play/index.html#step=02">Playground`},
		{"unlisted.html", `href="play/index.html#show=kv&amp;act=3">recorded`},
		{"changes.html", `class="line added"><span class="keyword">var</span> spin`},
		{"print.html", `href="#p2-questions">on`},
		{"print.html", "<details open>"},
		{"print.html", "Call bind."},
		{"print.html", `>Exercise</h1>`},
		{"changes.html", `<a href="source/step01-blocking-io/server.go.html">step01-blocking-io/server.go</a> → <a`},
		{"changes.html", `>echo/echo.go</a>`},
		{"answers/a/HINTS.html", "spoiler"},
		{"slides/a.html", "make slides"},
		{"slides/a.html", `rel="next" href="../slides/b.html"`},
	} {
		if !strings.Contains(text(t, site, c.page), c.want) {
			t.Errorf("%s lacks %s", c.page, c.want)
		}
	}
	for _, page := range []string{"search-index.js", "index.html"} {
		if content := text(t, site, page); strings.Contains(content, "spoiler") || strings.Contains(content, "Hints") {
			t.Errorf("%s gives answers away", page)
		}
	}
	if strings.Contains(text(t, site, "print.html"), "private") {
		t.Error("a learner's loop is published")
	}
	if strings.Contains(text(t, site, "source/step02-busy-poll/exercises/a/files.html"), "saved") {
		t.Error("a learner's saved file is published")
	}
}

func TestTheBookIsWrittenEvenIfThePlaygroundIsNot(t *testing.T) {
	root, site := buildFixture(t) // it has too few steps to play
	if err := build(t.Context(), root, &playground.Options{}); err == nil {
		t.Error("the playground's failure is not reported")
	}
	checkLinks(t, site)
}

func TestRebuildingDropsStalePagesAndKeepsBuiltSlides(t *testing.T) {
	root, site := buildFixture(t)
	for _, file := range []string{course.SlidesStamp, course.SlidesDir + "/a.html", course.SiteDir + "/old.html"} {
		if err := course.WriteFile(filepath.Join(root, file), []byte("built")); err != nil {
			t.Fatal(err)
		}
	}
	if err := build(t.Context(), root, nil); err != nil {
		t.Fatal(err)
	}
	if _, err := fs.Stat(site, "old.html"); err == nil || text(t, site, "slides/a.html") != "built" {
		t.Error("want old.html gone and the slides kept")
	}
}
