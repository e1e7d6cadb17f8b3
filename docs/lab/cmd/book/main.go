// Book writes the course as a web site that needs no server and no network. The
// playground is a part of it, so this is also make play.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/playground"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

func main() {
	var o playground.Options
	play := flag.Bool("play", false, "print the playground's address, not the book's")
	step := flag.String("step", "", "have that address open `STEP`")
	flag.StringVar(&o.Name, "name", "", "have it run your answer to the exercise `NAME`")
	flag.StringVar(&o.Loop, "dir", "", "have it run your own loop, in `FOLDER`")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if flag.NArg() > 0 && !*play {
			return errors.New("takes no arguments")
		}
		root, err := course.Root()
		if err != nil {
			return err
		}
		opening, err := openingOf(root, *step, o)
		if err != nil {
			return err
		}
		if flag.NArg() > 0 {
			opening += "&args=" + strings.Join(flag.Args(), "+")
		}
		if err := build(ctx, root, &o); err != nil {
			return err
		}
		what, page := "book", url.URL{Scheme: "file", Path: filepath.Join(root, course.SiteDir, "index.html")}
		if *play {
			what, page.Path, page.Fragment = "playground", filepath.Join(root, course.SiteDir, manuscript.PlayAddress), opening
		}
		term.ClearProgress()
		fmt.Printf("The %s is ready. Open %s\n", what, &page)
		return nil
	})
}

// openingOf returns the part of the playground's address that says what to run.
func openingOf(root, step string, o playground.Options) (string, error) {
	switch mine := o.Name+o.Loop != ""; {
	case mine && step != "":
		return "", errors.New("give one of STEP, NAME and DIR")
	case mine:
		_, err := proc.FindLearner(root, o.Loop, o.Name) // now, before the old site is removed
		return "mine=on", err
	case step == "":
		return "step=01", nil
	case slices.Contains([]string{"8", "08", "kv", "redis"}, strings.ToLower(strings.TrimSpace(step))):
		return "step=08", nil
	}
	s, err := course.ParseStep(step)
	if err != nil {
		return "", fmt.Errorf("there is no chapter %q to play: choose 01 to 08, as in STEP=04", step)
	}
	return "step=" + s.ID(), nil
}
