package build

import (
	"encoding/json"
	"errors"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// smallest is a program with one memory of 16 pages, after a section of another kind.
const smallest = "\x00asm\x01\x00\x00\x00" + "\x01\x01\x00" + "\x05\x83\x80\x80\x80\x00\x01\x00\x10" + "\x07\x01\x00"

// A clerk is a host whose tools only note that they were run.
type clerk struct {
	library Library
	done    []string
	refusal string
}

func (*clerk) Prefetch([]string) {}

func (c *clerk) Read(name string) ([]byte, error) {
	if name == "library" {
		return json.Marshal(c.library)
	}
	return []byte(smallest), nil
}

func (c *clerk) Run(job Job) (string, bool, error) {
	c.done = append(c.done, job.Doing)
	return c.refusal, c.refusal == "", nil
}

func course() (*clerk, Request) {
	c := &clerk{library: Library{Packages: map[string]Package{}}}
	for _, name := range []string{"runtime", "syscall/js", "fmt"} {
		c.library.Packages[name] = Package{Path: name, Archive: name}
	}
	r := Request{Target: Target{Library: "library", Main: "eventloop/main"}, Files: map[string]string{}}
	for name, imports := range map[string][]string{"main": {"echo", "cli"}, "echo": {"sock"}, "cli": nil, "sock": nil} {
		p := Package{Path: "eventloop/" + name, Dir: name, Archive: name, Imports: map[string]string{}}
		text := "package " + name + "\n"
		for _, imported := range imports {
			p.Imports["eventloop/"+imported] = "eventloop/" + imported
			text += `import "eventloop/` + imported + "\"\n"
		}
		p.Files = map[string]string{name + "/x.go": text}
		c.library.Packages[p.Path], r.Files[name+"/x.go"] = p, text
	}
	return c, r
}

func TestOnlyWhatAnEditTouchesIsBuilt(t *testing.T) {
	c, r := course()
	b := NewBuilder(c)
	for _, step := range []struct {
		file string
		want []string
	}{
		{"", []string{"Linking"}},
		{"sock/x.go", []string{"Compiling sock", "Compiling echo", "Compiling main", "Linking"}},
		{"", nil},
		{"main/x.go", []string{"Compiling main", "Linking"}},
		{"echo/x.go", []string{"Compiling echo", "Compiling main", "Linking"}},
	} {
		if c.done = nil; step.file != "" {
			r.Files[step.file] += "import \"fmt\"\n"
			r.Changed = append(r.Changed, step.file)
		}
		if _, err := b.Build(r); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(step.want, c.done); diff != "" {
			t.Errorf("after an edit to %q: %s", step.file, diff)
		}
	}
}

func TestABuildThatFailedIsTriedAgain(t *testing.T) {
	c, r := course()
	b := NewBuilder(c)
	c.refusal = "no"
	for range 2 {
		if _, err := b.Build(r); !errors.Is(err, Complaint("no")) {
			t.Errorf("got %v", err)
		}
	}
}

func TestABadImportIsTheReadersToFix(t *testing.T) {
	for imported, want := range map[string]string{
		"eventloop/echo": "import cycle not allowed",
		"net/http":       `sock/x.go:2:8: the playground has no package "net/http"`,
	} {
		c, r := course()
		r.Files["sock/x.go"] += `import "` + imported + `"`
		r.Changed = []string{"sock/x.go"}
		_, err := NewBuilder(c).Build(r)
		if complaint, _ := errors.AsType[Complaint](err); !strings.Contains(string(complaint), want) {
			t.Errorf("importing %s gave %v", imported, err)
		}
	}
}

func TestWatchingLoopsMovesNothing(t *testing.T) {
	const source = "package p\nfunc f() {\n\tfor range 3 { for { a() }; b() }\n\tfor range func() int { for {} }() { // for {\n\t\tc()\n\t}\n}\n"
	watched, name := WatchLoops("p/x.go", source)
	if got := strings.Count(watched, `_lap("p/x.go:`); got != 4 || name != "p" {
		t.Errorf("package %s has %d watched loops:\n%s", name, got, watched)
	}
	place := func(text, call string) string {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, "x.go", text, 0)
		if err != nil {
			t.Fatal(err)
		}
		return positions.Position(file.FileStart + token.Pos(strings.Index(text, call))).String()
	}
	for _, call := range []string{"a()", "b()", "c()"} {
		if got, want := place(watched, call), place(source, call); got != want {
			t.Errorf("%s moved from %s to %s", call, want, got)
		}
	}
}

func TestMemoryGetsAMaximum(t *testing.T) {
	got, err := LimitMemory([]byte(smallest))
	if want := smallest[:11] + "\x05\x05\x01\x01\x10\x80\x40" + "\x07\x01\x00"; err != nil || string(got) != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}
