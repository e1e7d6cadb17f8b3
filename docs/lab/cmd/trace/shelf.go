package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"eventloop/docs/lab/internal/playground"
	"eventloop/docs/lab/internal/story"
	"eventloop/docs/lab/internal/term"
)

// A shelf is a repository's recordings and pages.
type shelf struct{ root string }

// offerPage only mentions a failure, as the story has been told already.
func (s shelf) offerPage(ctx context.Context, out io.Writer, r story.Recording, origin string) {
	page := "docs/_out/trace-" + r.Name + ".html"
	if err := playground.WriteTrace(ctx, s.root, filepath.Join(s.root, page), r, origin); err != nil {
		fmt.Fprintf(out, "The replay was not saved: %v\n", err)
		return
	}
	fmt.Fprintf(out, "To replay it, open %s in a browser.\n", term.Bold(page))
}
