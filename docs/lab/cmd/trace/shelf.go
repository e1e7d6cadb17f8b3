package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/replay"
	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/story"
	"eventloop/docs/lab/internal/term"
)

const (
	committedDir  = "docs/traces"
	liveDir       = "docs/_out"
	committedPage = committedDir + "/replay.html"
)

// A shelf is a repository's recordings and pages. Paths are relative to root.
type shelf struct{ root string }

func committed(name string) string { return filepath.Join(committedDir, name+".jsonl") }

func (s shelf) load(name string) (story.Recording, error) {
	r, err := story.Load(filepath.Join(s.root, committed(name)))
	if err != nil {
		return r, fmt.Errorf("%w; make traces remakes the recordings", err)
	}
	return r, nil
}

// page replays the committed recordings. It opens on a live one, if it is given
// one, which takes the place of the same server's.
func (s shelf) page(live ...story.Recording) ([]byte, error) {
	var stories []story.Story
	for _, subject := range scene.Subjects {
		r, err := s.load(subject.Name)
		if err != nil {
			return nil, err
		}
		stories = append(stories, story.Tell(r))
	}
	first := stories[0].Name
	for _, r := range live {
		first, r.Title = r.Name, r.Title+" (live)"
		if i := slices.IndexFunc(stories, func(s story.Story) bool { return s.Name == r.Name }); i >= 0 {
			stories[i] = story.Tell(r)
		} else {
			stories = append(stories, story.Tell(r))
		}
	}
	return replay.Page(stories, first)
}

func (s shelf) writePage(path string, live ...story.Recording) error {
	page, err := s.page(live...)
	if err != nil {
		return err
	}
	return s.write(map[string][]byte{path: page})
}

// offerLivePage only mentions a failure, as the story has been told already.
func (s shelf) offerLivePage(out io.Writer, r story.Recording) {
	page := liveDir + "/trace-" + r.Name + ".html"
	if err := s.writePage(page, r); err != nil {
		fmt.Fprintf(out, "The replay was not saved: %v\n", err)
		return
	}
	offer(out, page)
}

func offer(out io.Writer, page string) {
	fmt.Fprintf(out, "To replay it, open %s in a browser.\n", term.Bold(page))
}

func (s shelf) write(files map[string][]byte) error {
	for path, content := range files {
		if err := course.WriteFile(filepath.Join(s.root, path), content); err != nil {
			return err
		}
	}
	return nil
}
