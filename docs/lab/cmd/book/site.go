package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/playground"
	"eventloop/docs/lab/internal/term"
)

//go:embed assets page.html
var embedded embed.FS

var templates = template.Must(template.ParseFS(embedded, "page.html"))

const (
	frontPage     = "docs/README.md"
	exercisesPage = "docs/exercises.md"
	stagesPage    = "docs/stages/README.md"
	glossaryPage  = "docs/glossary.md"
	guidePage     = "docs/workshop/guide.md"
	// These two are made here, and linked to as if the repository had them.
	changesPage = "docs/changes.md"
	printPage   = "docs/print.md"
)

// A site is the book while it is being built. Everything in it is named by its
// path in the repository, until [site.place] works out the links.
type site struct {
	repo     fs.FS
	out      string
	title    string
	contents []entry
	decks    []entry

	mu      sync.Mutex
	seen    map[string]bool
	pending []string             // linked to, and not yet published
	prose   map[string]*document // for the search index and the printed book
}

// A document is the body of one page.
type document struct {
	File     string
	Title    string
	Kind     string // its CSS class
	Body     template.HTML
	sections []section
}

// build writes the site. Unless it is given nil, that includes the playground.
func build(ctx context.Context, root string, play *playground.Options) error {
	s := &site{
		repo: os.DirFS(root), out: filepath.Join(root, course.SiteDir),
		seen: map[string]bool{printPage: true}, prose: map[string]*document{},
	}
	if err := s.readContents(); err != nil {
		return err
	}
	if err := s.reset(); err != nil {
		return err
	}
	for _, e := range slices.Concat(s.contents, s.decks) {
		s.need(e.File)
	}
	// A step that the reader has broken must not cost them the book.
	var unplayable error
	if play != nil {
		unplayable = s.writePlayground(ctx, root, *play)
	}
	// Publishing a page discovers what it links to, so no link is left dangling.
	for len(s.pending) > 0 {
		var batch []string
		batch, s.pending = s.pending, nil
		group, running := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for _, file := range batch {
			group.Go(func() error { return s.publish(running, file) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return errors.Join(unplayable, s.writePrintPage(), s.writeSearchIndex())
}

// reset leaves only the assets, and any slides that `make slides` built.
func (s *site) reset() error {
	old, err := os.ReadDir(s.out)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, item := range old {
		if item.Name() == path.Base(course.SlidesDir) && s.exists(course.SlidesStamp) {
			continue
		}
		if err := os.RemoveAll(filepath.Join(s.out, item.Name())); err != nil {
			return err
		}
	}
	assets, err := fs.Sub(embedded, "assets")
	if err != nil {
		return err
	}
	return os.CopyFS(s.out, assets)
}

func (s *site) exists(file string) bool {
	_, err := fs.Stat(s.repo, file)
	return err == nil
}

func (s *site) need(file string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.seen[file] {
		s.seen[file] = true
		s.pending = append(s.pending, file)
	}
}

func (s *site) publish(ctx context.Context, file string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	term.Progress("writing %s", file)
	var doc *document
	var err error
	switch {
	case file == changesPage:
		doc, err = s.changes()
	case manuscript.IsFolder(s.repo, file):
		doc, err = s.folder(file)
	case manuscript.IsVerbatim(file):
		content, err := fs.ReadFile(s.repo, file)
		if err != nil {
			return err
		}
		return s.write(s.address(file), content)
	case path.Ext(file) == ".md":
		doc, err = s.markdown(file)
	default:
		doc, err = s.source(file)
	}
	if err != nil {
		return err
	}
	if doc.Kind == "prose" {
		s.mu.Lock()
		s.prose[file] = doc
		s.mu.Unlock()
	}
	placed := *doc
	placed.File, placed.Body = file, s.place(doc, file)
	if course.IsDeck(file) && s.exists(path.Join(course.SiteDir, s.address(file))) {
		return nil // the real slides are there, and wanted only what they link to
	}
	return s.writePage(&placed)
}

func (s *site) write(address string, content []byte) error {
	return course.WriteFile(filepath.Join(s.out, address), content)
}

func (s *site) read(file string) (string, error) { return course.AsText(fs.ReadFile(s.repo, file)) }

func fragment[T any](name string, data T) (template.HTML, error) {
	var html bytes.Buffer
	err := templates.ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}
