// Slides turns the workshop's decks into web pages, with Marp. Each page works
// with no network, and carries its speaker's notes.
package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

const marp = "@marp-team/marp-cli@4.5.1"

// Left to itself, Marp fetches emoji and the fonts for mathematics from the web.
const config = `{
	"theme": "theme.css", "lang": "en-GB", "html": true,
	"options": {"math": false, "emoji": {"shortcode": false, "unicode": false}, "markdown": {"breaks": false}}
}`

//go:embed theme.css
var theme string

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
		pages, err := build(ctx, root, filepath.Join(root, course.SiteDir))
		if err != nil {
			return err
		}
		term.ClearProgress()
		fmt.Println("The slides are ready. In a deck, press P for the speaker's notes and F for full screen.")
		for _, page := range pages {
			fmt.Println(" ", &url.URL{Scheme: "file", Path: page})
		}
		return nil
	})
}

// build brings the slides in a site up to date, and returns their files.
func build(ctx context.Context, root, site string) ([]string, error) {
	repo := os.DirFS(root)
	inputs := map[string]string{"theme.css": theme, "marp.json": config}
	var pages []string
	decks := manuscript.Decks(repo)
	for i, deck := range decks {
		markdown, err := prepare(repo, deck, site)
		if err != nil {
			return nil, err
		}
		if i+1 < len(decks) {
			next, err := manuscript.Read(repo, decks[i+1])
			if err != nil {
				return nil, err
			}
			markdown += footer(next.Title(), path.Base(manuscript.Address(repo, next.Path)))
		}
		inputs[path.Join("decks", path.Base(deck))] = markdown
		pages = append(pages, filepath.Join(site, manuscript.Address(repo, deck)))
	}
	if len(pages) == 0 {
		return nil, fmt.Errorf("there are no decks in %s", course.DecksDir)
	}

	// With nothing changed, Marp is not needed: an archive's slides need no Node.
	out := filepath.Dir(pages[0])
	stampFile := filepath.Join(out, path.Base(course.SlidesStamp))
	stamp := fmt.Sprintf("%x\n", sha256.Sum256(fmt.Append(nil, marp, inputs)))
	if old, err := os.ReadFile(stampFile); err == nil && string(old) == stamp && !slices.ContainsFunc(pages, isMissing) {
		return pages, nil
	}
	inputs[path.Join("out", path.Base(stampFile))] = stamp
	return pages, convert(ctx, inputs, out)
}

// footer puts a link on a deck's last slide. A slide of its own would change the count.
func footer(title, address string) string {
	link := fmt.Sprintf(`<a href="%s">Next: %s →</a>`, url.PathEscape(address), html.EscapeString(title))
	return "\n\n<!-- _footer: " + strconv.Quote(link) + " -->\n"
}

func isMissing(file string) bool {
	_, err := os.Stat(file)
	return err != nil
}

// prepare returns a deck as Marp should see it, and copies its pictures.
func prepare(repo fs.FS, deck, site string) (string, error) {
	page, err := manuscript.Read(repo, deck)
	if err != nil {
		return "", err
	}
	var replacements []string
	for _, link := range page.Links() {
		file, anchor, local := manuscript.Resolve(deck, link.Destination)
		if !local || file == deck {
			continue
		}
		address := manuscript.Address(repo, file)
		target := (&url.URL{Path: "../" + address, Fragment: anchor}).String()
		if address, plays := manuscript.PlayLink(deck, link.Destination); plays {
			target = "../" + address
		}
		for _, around := range []string{"](%s)", "](%s ", `="%s"`, "]: %s\n"} {
			replacements = append(replacements, fmt.Sprintf(around, link.Destination), fmt.Sprintf(around, target))
		}
		if manuscript.IsVerbatim(file) {
			content, err := fs.ReadFile(repo, file)
			if err != nil {
				return "", fmt.Errorf("%s:%d: %w", deck, link.Line, err)
			}
			if err := course.WriteFile(filepath.Join(site, address), content); err != nil {
				return "", err
			}
		}
	}
	// Marp would take the checker's directives for notes.
	markdown := manuscript.DirectivePattern.ReplaceAllString(string(page.Source), "")
	markdown = strings.NewReplacer(replacements...).Replace(markdown)
	if !strings.HasPrefix(markdown, "---\n") {
		markdown = "---\npaginate: true\ntitle: " + strconv.Quote(page.Title()) + "\n---\n\n" + markdown
	}
	return markdown, nil
}

// convert runs Marp in a scratch folder, and replaces out only if it succeeds.
func convert(ctx context.Context, inputs map[string]string, out string) error {
	if _, err := exec.LookPath("npx"); err != nil {
		return errors.New("building slides needs Node 18 or later, from nodejs.org; " +
			"the archive from `make dist` has them built, and `make book` shows their text")
	}
	scratch, err := os.MkdirTemp("", "slides")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for name, content := range inputs {
		if err := course.WriteFile(filepath.Join(scratch, name), []byte(content)); err != nil {
			return err
		}
	}

	term.Progress("running Marp, which is downloaded the first time")
	cmd := exec.Command("npx", "--yes", "--prefer-offline", marp,
		"--no-stdin", "--config-file", "marp.json", "--input-dir", "decks", "--output", "out")
	cmd.Dir = scratch
	if err := proc.Run(ctx, cmd); err != nil {
		return err
	}
	if err := os.RemoveAll(out); err != nil {
		return err
	}
	return os.CopyFS(out, os.DirFS(filepath.Join(scratch, "out")))
}
