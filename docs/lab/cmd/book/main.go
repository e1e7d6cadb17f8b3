// Book writes the course as a web site that needs no server and no network.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"path/filepath"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/term"
)

func main() {
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if flag.NArg() > 0 {
			return errors.New("takes no arguments")
		}
		root, err := course.Root()
		if err != nil {
			return err
		}
		if err := build(ctx, root); err != nil {
			return err
		}
		front := url.URL{Scheme: "file", Path: filepath.Join(root, course.SiteDir, "index.html")}
		fmt.Println("The book is ready. Open", front.String())
		return nil
	})
}
