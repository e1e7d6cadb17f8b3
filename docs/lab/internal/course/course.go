// Package course knows the layout of the repository: where it is, and what
// its seven steps are called.
package course

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Step is one of the seven programs. Its paths are relative to [Root].
type Step struct {
	Number    int
	Dir       string
	Title     string
	Chapter   string
	LinuxOnly bool
}

// Steps lists the steps in order: step n is Steps[n-1].
var Steps = []Step{
	{1, "step01-blocking-io", "Blocking I/O", "docs/01-blocking-io.md", false},
	{2, "step02-busy-poll", "Busy poll", "docs/02-busy-poll.md", false},
	{3, "step03-select", "select", "docs/03-select.md", false},
	{4, "step04-epoll", "epoll", "docs/04-epoll.md", true},
	{5, "step05-file-events", "File events", "docs/05-file-events.md", false},
	{6, "step06-time-events", "Time events", "docs/06-time-events.md", false},
	{7, "step07-full-loop", "The full loop", "docs/07-full-loop.md", false},
}

// ID returns the step's number in two digits, as in "03".
func (s Step) ID() string { return fmt.Sprintf("%02d", s.Number) }

// ParseStep finds the step that a person means by 3, 03, step03 or
// step03-select, in any case, with stray spaces or a trailing slash.
func ParseStep(typed string) (Step, error) {
	name := strings.ToLower(strings.Join(strings.Fields(typed), ""))
	name = strings.TrimPrefix(strings.TrimRight(name, "/"), "./")
	name = strings.TrimPrefix(name, "step")
	for _, s := range Steps {
		if name == strconv.Itoa(s.Number) || name == s.ID() || "step"+name == s.Dir {
			return s, nil
		}
	}
	return Step{}, fmt.Errorf("there is no step %q: choose 01 to 07, as in STEP=03", typed)
}

// Root returns the top of the repository that holds the working directory.
// It does not ask git, which an unpacked archive lacks.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "docs", "lab", "go.mod")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New("run this from inside the course's folder")
		}
		dir = filepath.Dir(dir)
	}
}

// AnswersDir holds the hints, starters and solutions.
const AnswersDir = "docs/answers"

// LoopMarker is the file by which a folder is known as a learner's own loop.
const LoopMarker = ".myloop"

// ProxyDir is in the archive alone. It is a module proxy that holds x/sys, for
// a learner's own module, which cannot use the course's vendor folder.
const ProxyDir = "docs/_modules"

// Where the workshop's decks are written, and where published things go.
const (
	DecksDir  = "docs/workshop/slides"
	SiteDir   = "docs/_site"
	SlidesDir = SiteDir + "/slides"
	DistDir   = "docs/_dist"
	// SlidesStamp records which sources the built slides came from.
	SlidesStamp = SlidesDir + "/.sources"
)

// IsDeck reports whether a file, named from [Root], is a deck of slides.
func IsDeck(file string) bool {
	return filepath.Dir(file) == DecksDir && filepath.Ext(file) == ".md" && filepath.Base(file) != "README.md"
}

// WriteFile writes a built file, making its folder if need be.
func WriteFile(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o666)
}

// ReadText reads a file with [AsText].
func ReadText(file string) (string, error) { return AsText(os.ReadFile(file)) }

// AsText gives what was read as it would be had Windows not touched its line endings.
func AsText(content []byte, err error) (string, error) {
	return strings.ReplaceAll(string(content), "\r\n", "\n"), err
}

// HasAnswers is false in the students' archive, whose loop is only an empty main.
func HasAnswers(root string) bool {
	_, err := os.Stat(filepath.Join(root, AnswersDir, "myloop", "loop.go"))
	return err == nil
}
