package main

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
)

// A reader has the fixture's book open in a browser.
type reader struct {
	*testing.T
	tab  *labtest.Tab
	site string
}

func (r reader) open(page string) { r.tab.Go("file://" + r.site + "/" + page) }

func (r reader) run(statements string) { r.tab.Eval("(() => {" + statements + "})()") }

// sees waits for a JavaScript expression to have these values.
func (r reader) sees(expression string, want ...string) {
	r.Helper()
	var diff string
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if diff = cmp.Diff(want, r.tab.Strings(expression)); diff == "" {
			return
		}
	}
	r.Errorf("%s (-want +got):\n%s", expression, diff)
}

func (r reader) searches(query string) {
	r.run(fmt.Sprintf(`find("#search-button").click(); find("dialog input").value = %q`, query))
	r.run(`find("dialog input").dispatchEvent(new Event("input"))`)
}

func (r reader) followsFirstResult() { r.tab.Go(r.tab.Eval(`find("dialog a").href`)) }

func texts(selector string) string {
	return `[...document.querySelectorAll("` + selector + `")].map((e) => e.textContent)`
}

func TestInABrowser(t *testing.T) {
	root, _ := buildFixture(t)
	tab := labtest.Open(t, "chromium")
	for fact, check := range map[string]func(reader){
		"the menu shows tasks only to a reader among them": menu,
		"a search finds words as people type them":         searching,
		"a match is shown on arrival":                      arriving,
		"only commands and new code are copied":            copying,
		"the theme follows, and needs no storage":          themes,
		"a phone gets legible pictures, and cues":          phone,
		"printing leaves folds as it found them":           printing,
	} {
		t.Run(fact, func(t *testing.T) { check(reader{t, tab.For(t), filepath.Join(root, course.SiteDir)}) })
	}
}

func menu(r reader) {
	r.open("01-blocking-io.html")
	r.sees(texts("#book-menu > ol > li > a"), "About this book", "One", "Two", "Teach", "Guide",
		"Exercises", "Stages", "Glossary", "Unlisted", "What each step changed", "The whole book, to print")
	r.sees(texts(".turn a"), "PreviousAbout this book", "NextTwo")
	r.open("stages/index.html")
	r.sees(texts("#book-menu .task"), "Listen")
}

func searching(r reader) {
	r.open("workshop/guide.html")
	r.tab.Click("#search-button")
	r.tab.Press("SPINNING <b>")
	r.sees(texts("dialog li span")+".map((text) => text.slice(0, 23))", "A spinning <b>core</b>.")
	for query, want := range map[string]string{
		"nonblocking": "non-blocking", "epoll_wait()": "epoll_wait", `“it is non blocking”`: "it is non-blocking", "why?": "Why",
	} {
		r.searches(query)
		r.sees(texts("dialog mark"), want)
	}
	r.searches(`"is because"`)
	r.sees(texts("dialog p"), "0 found")
}

func arriving(r reader) {
	const inView = `find("article mark")?.checkVisibility() && find("article mark").getBoundingClientRect().bottom < innerHeight`
	r.open("index.html")
	r.searches("is nonblocking")
	r.followsFirstResult()
	r.sees(texts("article mark")+","+inView, "is ", "non-blocking", "true")
	r.searches("backlog")
	r.followsFirstResult()
	r.sees(texts("tr:has(mark) td")+","+inView, "Backlog", "Waiting clients", "true")
}

func copying(r reader) {
	for _, c := range []struct{ page, listing, want string }{
		{"01-blocking-io.html", ".console", "make run\nmake connect"},
		{"stages/01.html", ".shell", "make new\nmake stage"},
		{"changes.html", ".diff", "package main\n\nvar spin int"},
	} {
		r.open(c.page)
		r.run(`addEventListener("copy", () => { window.copied = document.activeElement.value })`)
		r.tab.Click(c.listing + " .copy")
		r.sees("window.copied", c.want)
	}
}

func themes(r reader) {
	const background = "getComputedStyle(document.body).backgroundColor"
	r.open("glossary.html")
	before := r.tab.Eval(background)
	r.run(`find("#theme-button").click()`)
	r.open("index.html")
	r.sees(fmt.Sprintf("%s !== %q", background, before), "true")

	// A sandboxed frame is refused storage. It tells us if the script gets to its end.
	script, err := embedded.ReadFile("assets/book.js")
	if err != nil {
		r.Fatal(err)
	}
	frame := fmt.Sprintf(`<script>%s; parent.postMessage("survived", "*")</script>`, script)
	r.run(`addEventListener("message", ({ data }) => { window.heard = data })`)
	r.run(fmt.Sprintf(`document.body.append(Object.assign(element("iframe"), { sandbox: "allow-scripts", srcdoc: %q }))`, frame))
	r.sees("window.heard", "survived")
}

func phone(r reader) {
	r.tab.Resize(360, 700)
	defer r.tab.Resize(1280, 800)
	for _, page := range []string{"changes.html", "02-busy-poll.html", "01-blocking-io.html"} {
		r.open(page)
		r.sees("document.documentElement.scrollWidth <= 360", "true")
	}
	r.sees(`19 * find(".picture img").width / 760, find(".picture .cue") !== null, find(".console .cue")`, "11", "true", "null")
	r.tab.Click("#menu-button")
	r.sees(`find("#book-menu").checkVisibility()`, "true")
}

func printing(r reader) {
	r.open("01-blocking-io.html")
	r.run(`dispatchEvent(new Event("beforeprint"))`)
	r.sees(`find("details").open`, "true")
	r.run(`dispatchEvent(new Event("afterprint"))`)
	r.sees(`find("details").open`, "false")
}
