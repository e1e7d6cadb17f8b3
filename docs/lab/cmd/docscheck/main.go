// Docscheck fails when the Markdown and the code disagree: over a listing, a
// link, a name, or what a command prints. docs/contributing.md is its manual.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/term"
)

// Transcripts mostly wait, so more pages than cores can run at once.
const pagesAtOnce = 6

type options struct {
	sync, slow, static bool
	ci                 bool
	only               []string // files and folders, from the top of the repository
}

func main() {
	opts := options{ci: os.Getenv("CI") != ""}
	flag.BoolVar(&opts.sync, "sync", false, "rewrite the listings from the source, and check nothing else")
	flag.BoolVar(&opts.slow, "slow", false, "also run the transcripts marked slow")
	flag.BoolVar(&opts.static, "static", false, "run no transcripts")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		root, err := course.Root()
		if err != nil {
			return err
		}
		for _, arg := range flag.Args() {
			abs, err := filepath.Abs(arg)
			if err != nil {
				return err
			}
			rel, err := filepath.Rel(root, abs)
			if err != nil {
				return err
			}
			opts.only = append(opts.only, rel)
		}
		return run(ctx, root, opts, os.Stdout)
	})
}

// A checker holds what the checks of every page share.
type checker struct {
	options
	root  string
	repo  fs.FS
	names *names
}

func run(ctx context.Context, root string, opts options, out io.Writer) error {
	c := &checker{options: opts, root: root, repo: os.DirFS(root)}
	files, err := manuscript.Files(c.repo)
	if err != nil {
		return err
	}
	pages, err := choosePages(files, opts.only)
	if err != nil {
		return err
	}
	if !opts.sync {
		if c.names, err = collectNames(ctx, root, files); err != nil {
			return err
		}
	}

	reports := make([]report, len(pages))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(pagesAtOnce)
	for i, page := range pages {
		group.Go(func() error { return c.checkPage(running, page, &reports[i]) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return summarise(out, reports, opts)
}

func choosePages(files, only []string) ([]string, error) {
	pages := slices.DeleteFunc(slices.Clone(files), func(f string) bool { return filepath.Ext(f) != ".md" })
	if len(only) == 0 {
		return pages, nil
	}
	var chosen []string
	for _, name := range only {
		before := len(chosen)
		for _, page := range pages {
			if name == "." || page == name || strings.HasPrefix(page, name+"/") {
				chosen = append(chosen, page)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("%s is not one of the course's Markdown files, nor a folder of them", name)
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

func (c *checker) checkPage(ctx context.Context, file string, r *report) error {
	page, err := manuscript.Read(c.repo, file)
	if err != nil {
		return err
	}
	r.page = file
	term.Progress("checking %s", file)
	if c.sync {
		return c.syncListings(page, r)
	}
	checkDirectives(page, r)
	c.checkListings(page, r)
	c.checkLinks(page, r)
	c.checkNames(page, r)
	c.checkWorkshop(page, r)
	return c.checkTranscripts(ctx, page, r)
}

// checkDirectives finds blocks that would otherwise escape every check.
func checkDirectives(page *manuscript.Page, r *report) {
	for _, b := range page.Blocks() {
		switch {
		case b.Buried:
			r.fail(b.Line, "this %s directive needs a line of its own, after a blank line", b.Kind)
		case b.Language == "go" && b.Kind != "listing" && b.Kind != "sketch":
			r.fail(b.Line, "put <!-- listing: FILE NAME --> or <!-- sketch --> above this Go block")
		case b.Kind == "transcript" && b.Language != "console":
			r.fail(b.Line, "a transcript directive must be followed by a console block")
		case b.Kind == "sketch" && (b.Fence == nil || b.Language == "console"):
			r.fail(b.Line, "a sketch directive must be followed by a block of code")
		}
	}
}
