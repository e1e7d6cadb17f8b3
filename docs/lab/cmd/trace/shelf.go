package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"eventloop/docs/lab/internal/replay"
	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/story"
)

const (
	committedDir = "docs/traces"
	liveDir      = "docs/_out"
	recordingExt = ".jsonl"
)

// A shelf is a repository's recordings and pages. Paths are relative to root.
type shelf struct{ root string }

func committed(name, ext string) string { return filepath.Join(committedDir, name+ext) }

func (s shelf) load(name string) (story.Recording, error) {
	r, err := story.Load(filepath.Join(s.root, committed(name, recordingExt)))
	if err != nil {
		return r, fmt.Errorf("%w; make traces remakes the recordings", err)
	}
	return r, nil
}

// stories tells the committed recordings, with live ones in place of theirs.
func (s shelf) stories(live map[string]story.Recording) ([]story.Story, error) {
	var stories []story.Story
	for _, subject := range scene.Subjects {
		r, ok := live[subject.Name]
		if !ok {
			var err error
			if r, err = s.load(subject.Name); err != nil {
				return nil, err
			}
		}
		stories = append(stories, story.Tell(r))
	}
	return stories, nil
}

// pages returns what the committed pages should hold, by path.
func (s shelf) pages() (map[string][]byte, error) {
	stories, err := s.stories(nil)
	if err != nil {
		return nil, err
	}
	pages := map[string][]byte{}
	for _, subject := range scene.Subjects {
		page, err := replay.Page(stories, subject.Name, subject.Neighbour)
		if err != nil {
			return nil, err
		}
		pages[committed(subject.Name, ".html")] = page
	}
	return pages, nil
}

func (s shelf) remakePages(out io.Writer) error {
	pages, err := s.pages()
	if err != nil {
		return err
	}
	if err := s.write(pages); err != nil {
		return err
	}
	fmt.Fprintf(out, "Wrote %d pages in %s.\n", len(pages), committedDir)
	return nil
}

// writeLivePage returns the path of a new page, on which r stands among the
// committed recordings of the other servers.
func (s shelf) writeLivePage(r story.Recording, subject scene.Subject) (string, error) {
	r.Title += " (live)"
	stories, err := s.stories(map[string]story.Recording{r.Name: r})
	if err != nil {
		return "", err
	}
	page, err := replay.Page(stories, subject.Name, subject.Neighbour)
	if err != nil {
		return "", err
	}
	path := filepath.Join(liveDir, "trace-"+subject.Name+".html")
	return path, s.write(map[string][]byte{path: page})
}

func (s shelf) write(files map[string][]byte) error {
	for path, content := range files {
		path = filepath.Join(s.root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
