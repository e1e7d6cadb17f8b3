package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/yuin/goldmark/ast"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/stages"
)

func TestEveryCheckSendsTheReaderToASectionThatExists(t *testing.T) {
	root, err := course.Root()
	steptest.Must(t, err)
	all, err := catalogue.Load(root)
	steptest.Must(t, err)
	reading := regexp.MustCompile(`check\.Reading = "([^"#]*)#?([^"]*)"`)
	repo := os.DirFS(root)
	files, err := fs.Glob(repo, stages.Dir+"/*_test.go")
	steptest.Must(t, err)
	ofStages := len(files) // some of the stages' files hold no checks
	for _, e := range all {
		files = append(files, e.Dir()+"/check_test.go")
	}
	for i, name := range files {
		checks, err := fs.ReadFile(repo, name)
		steptest.Must(t, err)
		sections := reading.FindAllStringSubmatch(string(checks), -1)
		if len(sections) == 0 && i >= ofStages {
			t.Errorf("%s does not set check.Reading", name)
		}
		for _, section := range sections {
			file, anchor := section[1], section[2]
			page, err := manuscript.Read(repo, file)
			steptest.Must(t, err)
			named := func(h *ast.Heading) bool { return manuscript.Anchor(h) == anchor }
			if !slices.ContainsFunc(manuscript.Nodes[*ast.Heading](page.Tree), named) {
				t.Errorf("%s: %s has no heading with the anchor %q", name, file, anchor)
			}
		}
	}
}
